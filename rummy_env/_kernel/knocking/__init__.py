"""Gin and Knock Rummy."""

from rummy_env._kernel.knocking.hidden import imagine, look, unseen
from rummy_env._kernel.knocking.turn import apply, deal

__all__ = ["apply", "deal", "imagine", "look", "unseen"]
