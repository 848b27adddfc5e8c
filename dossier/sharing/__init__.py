"""The files and folders that staff may read."""
