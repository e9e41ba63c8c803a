"""Training runs, with their checkpoints and ratings."""
