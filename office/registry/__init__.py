"""What each app's `subjects.py` says of its things, so that what spans apps never has to list them."""
