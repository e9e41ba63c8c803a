"""The plain values that games and solvers hand back."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from rummy_env._rules.actions import Action

Hand: TypeAlias = tuple[str, ...]
Meld: TypeAlias = tuple[str, ...]


class Event(NamedTuple):
    """A public move. `card` is the card played, or the top discard that was taken or passed over."""

    seat: int
    action: Action
    card: str | None


@dataclass(frozen=True)
class Arrangement:
    """A hand sorted into melds, cards laid off on another's melds, and the rest, whose value is `deadwood`.

    Attributes:
        deadwood: in Indian Rummy, the hand's count.
        distance: in Indian Rummy, the fewest cards to replace before a whole hand may be declared.
        dropped: whether the player dropped out. The cards then stay hidden, and none is listed.
    """

    melds: tuple[Meld, ...]
    unmelded: Hand
    deadwood: int
    laid_off: Hand = ()
    distance: int | None = field(default=None, repr=False)
    dropped: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Outcome:
    """How a hand ended. Each tuple but `winners` has an entry for each seat.

    Attributes:
        ending: `knock` or `gin` for a knock that won, and `undercut` for one that did not; `out` or `one-turn` if a
            player went out; `stock` if the stock ran out and the hand was scored, and `void` if it was not;
            `truncated` at the turn limit. A game's page names any others.
        scores: net points.
        money: the scores times the stake.
        kitty: shares net of the 1 put in, or None in a game with no kitty.
        knocker: who ended the hand by knocking, going out, declaring or dropping, if anyone did.
        hands: the cards left, as they were counted.
    """

    ending: str
    scores: tuple[float, ...]
    money: tuple[float, ...]
    winners: tuple[int, ...]
    kitty: tuple[float, ...] | None
    knocker: int | None
    hands: tuple[Arrangement, ...]
