"""The value learner: a network that rates the position after each move, trained by TD(λ)."""
