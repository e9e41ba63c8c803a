"""What the terminal and the web table need from a family of games."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Meld, Outcome
from rummy_experiments._play.narration import Names, match_stage, points


@dataclass(frozen=True)
class MoveKind:
    """How one kind of move is offered and told.

    Attributes:
        key: the key that makes it at the web table.
        meaning: its line in the list of keys.
        deed: how it is told, as `Names.does` takes it. It may name the `action`, its `card`, the card as it is
            `played`, and the meld's `place`.
        label: what its button says, if that is not the deed.
        wins: whether it is the move that a player waits for, so that its button and its cards stand out.
        mark: what is said of a card that could make it, if such cards have a dot.
    """

    key: str
    meaning: str
    deed: str = "{action}"
    label: str | None = None
    wins: bool = False
    mark: str | None = None


SHARED_KINDS = {
    "draw": MoveKind("D", "Draw from the stock"),
    "take": MoveKind("T", "Take the discard", "take {card}"),
    "discard": MoveKind("X", "Discard the picked card"),
}
PASS = MoveKind("P", "Pass")


def by_rank(cards: Iterable[str]) -> Hand:
    return tuple(sorted(cards, key=lambda card: (card == JOKER_NAME, CODES[card] % 16, CODES[card])))


def card_values(view: View, cards: Iterable[str]) -> list[int]:
    return [view._arranged([card]).deadwood for card in cards]


def added_up(values: Iterable[int]) -> str:
    """A sum with its terms, such as `1 + 2 = 3`."""
    terms = sorted(values)
    return f"{' + '.join(map(str, terms))} = " * (len(terms) > 1) + str(sum(terms))


class Presenter(ABC):
    """A family's wording, and its way of showing a hand. All is told from a view, so it gives nothing away.

    Attributes:
        kinds: the family's kinds of move.
        ending_deeds: for each ending, what the seat that ended the hand did, as `Names.does` takes it.
        ending_labels: each ending as a seat met it: `own` if that seat ended the hand, and `other` if another did.
        typing_help: the lines of the terminal's help that are about the family's own moves.
    """

    kinds: Mapping[str, MoveKind]
    ending_deeds: Mapping[str, tuple[str, ...]]
    ending_labels: Mapping[str, str]
    typing_help: tuple[str, ...]

    def move_kinds(self, rules: Rules) -> list[str]:
        """The kinds of move that these rules can ever offer. A typed word that could begin several means the first."""
        return list(self.kinds)

    def legal_moves(self, view: View) -> list[Action]:
        """All that a person may do now, apart from melds, which are too many to list."""
        return view.legal_actions()

    def question(self, view: View, names: Names) -> str:
        """What the view's seat is being asked, when it is to move."""
        if view.phase == "discard":
            return "Discard a card."
        if "take" in view.legal_actions():
            return f"Draw from the stock, or take {view.discard_pile[-1]}."
        return "Draw from the stock."

    def facts(self, view: View, in_replay: bool = False) -> Iterator[str]:
        """What a player must keep in mind in this hand."""
        if view._setup.match:
            yield match_stage(view, in_replay)

    def standing(self, view: View, seat: int) -> Iterator[str]:
        """What is public about a seat, besides its cards."""
        if seat == view.dealer:
            yield "dealer"

    def is_out(self, view: View, seat: int) -> bool:
        """Whether a seat has left the hand while it goes on."""
        return False

    def wild_cards(self, view: View) -> Hand:
        return (JOKER_NAME,)

    def meld_name(self, meld: Meld) -> str:
        """The caption of a meld in a hand."""
        return "meld"

    def has_opened(self, view: View) -> bool:
        """Whether the view's seat has no opening or contract still to make."""
        return True

    def grouped(self, view: View) -> Arrangement:
        """The seat's hand in the melds that are of use to it, with the loose cards in a helpful order."""
        hand = view._arranged()
        return replace(hand, unmelded=by_rank(hand.unmelded))

    @abstractmethod
    def count_text(self, view: View) -> str:
        """What the hand would count against its seat if play ended now."""

    def shown_down(self, view: View, outcome: Outcome, seat: int) -> Arrangement:
        """The cards that a seat shows at the end of the hand."""
        hand = outcome.hands[seat]
        return replace(hand, unmelded=by_rank(hand.unmelded))

    def headline(self, outcome: Outcome, names: Names) -> str:
        """How the hand ended."""
        if outcome.knocker is not None:
            return names.does(outcome.knocker, *self.ending_deeds[outcome.ending])
        return {
            "void": "The stock is down to the wall, so the hand is void.",
            "truncated": "The hand is cut off at the turn limit, and nobody scores.",
            "stock": "The stock runs out.",
        }[outcome.ending]

    @abstractmethod
    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        """Where a seat's score came from, in a hand that was scored."""


def settlement(outcome: Outcome, seat: int, names: Names) -> str:
    """What a winner collects, or what a loser pays: the difference from the winner's count, and the ending's bonus."""
    score = outcome.scores[seat]
    if seat in outcome.winners:
        return names.does(seat, f"collect {points(score)}" + ", an even share" * (len(outcome.winners) > 1))
    held, least = outcome.hands[seat].deadwood, outcome.hands[outcome.winners[0]].deadwood
    sum_ = f"{held} − {least}" if least else str(held)
    if bonus := -score - (held - least):
        sum_ += f" + {points(bonus)} {outcome.ending} bonus"
    return names.does(seat, f"pay {sum_}" + f" = {points(-score)}" * bool(least or bonus))
