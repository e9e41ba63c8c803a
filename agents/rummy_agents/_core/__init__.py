"""What every agent is made of, and how agents are seated at a game."""
