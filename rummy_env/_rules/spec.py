"""What there is to know about a game without running it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rummy_env._rules.options import Rules

SHARED_OPTIONS = {"players": 2, "hand_size": None, "stake": 1.0, "turn_limit": 100, "rediscard": False}


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One game. Code asks this for a fact, in place of comparing the names of games.

    Attributes:
        family: the name of the folders and modules that play it.
        players: the smallest and the largest table.
        presets: for each name, a line about it and the default of every option that the game has.
        hand_size: the usual deal, by the number of players.
        packs: the packs and the jokers, by the number of players.
        max_held: the most cards that a hand may hold in mid-turn.
        endings: the ways in which a player ends a hand, each with its sentence.
        heuristic: the strongest agent for it that needs no weights.
        usual_score: roughly what a hand is won by. Learners scale their rewards by it.
        check: raises RulesError for options that cannot be played together.
        has_table: whether melds are laid down during play.
        has_cut: whether a card is shown and set aside after the up-card, to name the wild rank.
    """

    name: str
    family: str
    players: tuple[int, int]
    presets: Mapping[str, tuple[str, Mapping[str, Any]]]
    hand_size: Callable[[int], int]
    packs: Callable[[int], tuple[int, int]]
    max_held: int
    endings: Mapping[str, str]
    heuristic: str
    usual_score: float
    check: Callable[["Rules"], None] = lambda rules: None
    has_table: bool = False
    has_upcard: bool = True
    has_cut: bool = False
    ace_may_be_high: bool = True

    def has(self, option: str) -> bool:
        """Whether the game has a rule option."""
        return any(option in options for _, options in self.presets.values())
