"""Traditional Rummy, Kalooki and Kentucky Rummy."""

from rummy_env._kernel.melding.hidden import imagine, look, unseen
from rummy_env._kernel.melding.turn import apply, deal

__all__ = ["apply", "deal", "imagine", "look", "unseen"]
