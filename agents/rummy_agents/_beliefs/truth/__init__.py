"""Where the hidden cards really are, in each family of games."""
