"""The exact best response to an agent, in a small game of Gin for two."""
