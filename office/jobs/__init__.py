"""Work too long for a request: stored, run by the workers in short turns, and taken up again after a stop."""
