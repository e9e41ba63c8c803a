"""Monte Carlo search: trying each move in sampled worlds, with a compiled agent playing the hand out."""
