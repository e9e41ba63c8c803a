"""The inputs of a value network, in each family of games."""
