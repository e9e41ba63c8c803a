"""The moves that a value network rates, in each family of games."""
