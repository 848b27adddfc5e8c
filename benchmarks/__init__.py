"""What `make bench` runs. The times are here, and never in a test."""
