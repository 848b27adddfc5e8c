"""Full-text search. Python makes the terms, so both databases find the same files."""
