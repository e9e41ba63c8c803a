"""A folder for each family of games."""
