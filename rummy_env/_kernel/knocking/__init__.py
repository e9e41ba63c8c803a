"""Gin and Knock Rummy."""

from rummy_env._kernel.knocking.hidden import determinize, unseen, write_view
from rummy_env._kernel.knocking.turn import apply, deal

__all__ = ["apply", "deal", "determinize", "unseen", "write_view"]
