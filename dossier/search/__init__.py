"""Search by words, and by meaning. Python makes the terms and the scores, so both databases rank alike."""
