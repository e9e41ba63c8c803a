"""What an agent's moves cost."""

from dataclasses import dataclass
from operator import add


@dataclass
class Usage:
    """What an agent's moves cost in one seat. Times are by the clock, and a move that is asked for again counts once.

    Attributes:
        illegal: its answers that were not legal moves.
        choices, random_moves: where an illegal answer leads to a random move, its moves that were not forced, and
            those of them that were played at random in its place.
    """

    moves: int = 0
    seconds: float = 0.0
    worst_seconds: float = 0.0
    illegal: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    choices: int = 0
    random_moves: int = 0

    @property
    def random_move_rate(self) -> float:
        """The share of its choices that were not its own; NaN for an agent whose moves are never made for it."""
        return self.random_moves / self.choices if self.choices else float("nan")

    def add_move(self, seconds: float) -> None:
        self.moves += 1
        self.seconds += seconds
        if seconds > self.worst_seconds:
            self.worst_seconds = seconds

    def __add__(self, other: "Usage") -> "Usage":
        total = Usage(*map(add, vars(self).values(), vars(other).values()))
        total.worst_seconds = max(self.worst_seconds, other.worst_seconds)
        return total
