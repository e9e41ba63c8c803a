"""What shared code knows of any family of games."""
