"""What users' agents' moves cost, as table columns and as sentences."""

import math
from collections.abc import Iterable

from rummy_agents._core.usage import Usage


def usage_columns(usage: Usage) -> dict[str, float]:
    """The times are NaN for an agent that was not timed: a shipped one, or one that played in a compiled loop."""
    return {
        "mean_move_seconds": usage.seconds / usage.moves if usage.moves else math.nan,
        "worst_move_seconds": usage.worst_seconds if usage.moves else math.nan,
        "illegal_moves": usage.illegal,
        "random_move_rate": usage.random_move_rate,
    }


def with_random_moves(title: str, named: Iterable[tuple[str, Usage]]) -> str:
    """A title that says how many of any agent's choices were not its own, so that every figure and page shows it."""
    shares = [f"{usage.random_move_rate:.2%} of {name}'s" for name, usage in named if usage.random_moves]
    return f"{title} ({' and '.join(shares)} moves were played at random)" if shares else title


def usage_notes(named: Iterable[tuple[str, Usage]]) -> list[str]:
    notes = []
    for name, usage in named:
        if usage.illegal:
            notes.append(f"Illegal answers from {name}: {usage.illegal:,}, in {usage.moves:,} moves made.")
        if usage.prompt_tokens or usage.completion_tokens:
            tokens = f"read {usage.prompt_tokens:,} tokens and wrote {usage.completion_tokens:,}"
            notes.append(f"{name} {tokens}, in {usage.moves:,} moves that took {usage.seconds:,.1f} s in all.")
    return notes
