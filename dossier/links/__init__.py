"""Links between files: what they mean, where they lead, and how they outlive a move."""
