"""Traditional Rummy, Kalooki and Kentucky Rummy."""

from rummy_env._kernel.melding.hidden import determinize, unseen, write_view
from rummy_env._kernel.melding.turn import apply, deal

__all__ = ["apply", "deal", "determinize", "unseen", "write_view"]
