"""What the terminal, the web table and a review need from a family of games.

Compiled code reaches the rest of a family's folder, `luck` and `stopping`, through `by_family`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from rummy_env._base.errors import IllegalAction
from rummy_env._game.setup import match_hands
from rummy_env._game.view import View
from rummy_env._kernel.concealed import RESHUFFLE
from rummy_env._kernel.layout import DISCARD, FAMILY_ACTIONS, read_event
from rummy_env._rules.actions import FORMS, Action
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Meld, Outcome
from rummy_experiments._family.narration import Names, points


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
        answer: `yes` or `no`, if it may be typed as that.
        error: for a move that a player may make or leave, what a review calls making it wrongly.
        is_news: whether it is worth telling.
        typed: for the terminal's help, the move in full and then in short.
    """

    key: str
    meaning: str
    deed: str = "{action}"
    label: str | None = None
    wins: bool = False
    answer: str = ""
    error: str = ""
    is_news: bool = True
    typed: tuple[str, ...] = ()


class Ending(NamedTuple):
    """How one ending is told.

    Attributes:
        own, other: its label among found hands, for the seat that ended the hand and for any other seat.
        told: its headline, or else what the seat that ended the hand did, as `Names.does` takes it.
    """

    own: str
    other: str
    told: str | tuple[str, ...]


_STEP = MoveKind("", "A step by which a learner builds a meld", "play {action}")


def by_rank(cards: Iterable[str]) -> Hand:
    return tuple(sorted(cards, key=lambda card: (card == JOKER_NAME, CODES[card] % 16, CODES[card])))


def card_values(view: View, cards: Iterable[str]) -> list[int]:
    return [view._arranged([card]).deadwood for card in cards]


def left_by(view: View, action: Action) -> int:
    """What the view's hand would count without the card that a move plays."""
    at = view.hand.index(action.card)
    return view._arranged(view.hand[:at] + view.hand[at + 1 :]).deadwood


def added_up(values: Iterable[int]) -> str:
    """A sum with its terms, such as `1 + 2 = 3`."""
    terms = sorted(values)
    return f"{' + '.join(map(str, terms))} = " * (len(terms) > 1) + str(sum(terms))


class Presenter(ABC):
    """A family's wording, and its way of showing a hand. All is told from a view, so it gives nothing away.

    A family adds its own `kinds` and `endings` to those here, which every game has.

    Attributes:
        kinds: the family's kinds of move. Of two that were open together, a review names its error after the later.
        endings: the ways in which its hands end.
        leaving: any move, with its id, by which a seat leaves a hand that may go on. It is also that seat's ending.
    """

    kinds: ClassVar[dict[str, MoveKind]] = {
        "draw": MoveKind("D", "Draw from the stock", answer="no", typed=("draw", "d")),
        "take": MoveKind("T", "Take the discard", "take {card}", answer="yes", error="bad take", typed=("take", "t")),
        "discard": MoveKind("X", "Discard the picked card", typed=("discard 7H", "7h")),
    }
    endings: ClassVar[dict[str, Ending]] = {  # in which nobody scores
        "void": Ending("", "void", "The stock is down to the wall, so the hand is void."),
        "truncated": Ending(
            "", "cut off at the turn limit", "The hand is cut off at the turn limit, and nobody scores."
        ),
    }
    leaving: Action | None = None

    def move_kinds(self, rules: Rules) -> list[str]:
        """The kinds of move that these rules can ever offer. A typed word that could begin several means the first."""
        return list(self.kinds)

    def typing_help(self, rules: Rules) -> list[tuple[str, ...]]:
        return [self.kinds[kind].typed for kind in self.move_kinds(rules)]

    def kind_of(self, action: Action, view: View) -> MoveKind:
        """The kind of a move that is open in the view, or that is in its history."""
        return self.kinds.get(action.kind, _STEP)

    def legal_moves(self, view: View) -> list[Action]:
        """All that a person may do now, apart from melds, which are too many to list."""
        return view.legal_actions()

    def spelled_out(self, kind: str, words: Sequence[str], view: View) -> str:
        """A typed move that is none of `legal_moves`, as fully as it can be written, for the game to judge."""
        return " ".join([kind, *words])

    def meld_choices(self, view: View, cards: Hand, aside: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
        """Each meld that the cards could be, why it could not go down yet with those set aside, and if it may wait."""
        raise IllegalAction(f"{view.rules.name} has no melds on the table")

    def consequences(self, view: View, names: Names) -> Iterator[tuple[int, str]]:
        """What the rules have done in this hand by themselves, each with the number of the move that it followed."""
        discards = (number for number, event in enumerate(view.history) if event.action.kind == "discard")
        latest = 0
        for _, id, _, _ in map(read_event, view._record["log"][: view._record["log_size"]].tolist()):
            if DISCARD <= id < FAMILY_ACTIONS:
                latest = next(discards)
            elif id == RESHUFFLE:
                yield latest, "The stock is empty, so the discards are shuffled into a new one."

    def question(self, view: View, names: Names) -> str:
        """What the view's seat is being asked, when it is to move."""
        if view.phase == "discard":
            return "Discard a card."
        if "take" in view.legal_actions():
            return f"Draw from the stock, or take {view.discard_pile[-1]}."
        return "Draw from the stock."

    def deed(self, action: Action, card: str | None, view: View) -> str:
        played = f"{card}={action.stands_for}" if action.stands_for else card
        return self.kind_of(action, view).deed.format(action=action, card=card, played=played, place=action.place)

    def label(self, action: Action, view: View) -> str:
        """What a button that makes the move would say."""
        deed = self.deed(action, action.card or "".join(view.discard_pile[-1:]), view)
        return self.kind_of(action, view).label or deed[0].upper() + deed[1:]

    def story(self, view: View, names: Names, start: int = 0) -> Iterator[tuple[str, str]]:
        """For each run of moves by one seat, from move `start` of the hand: their numbers, from 0, and a sentence.

        What the rules then did by themselves has a sentence of its own, with no numbers.
        """
        after = dict(self.consequences(view, names))
        news = (move for move in enumerate(view.history[start:], start) if self.kind_of(move[1].action, view).is_news)
        for (seat, _), run in groupby(news, key=lambda move: (move[1].seat, sum(at < move[0] for at in after))):
            numbers, events = zip(*run, strict=True)
            span = f"{numbers[0]}–{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
            yield span, names.does(seat, *(self.deed(event.action, event.card, view) for event in events))
            if numbers[-1] in after:
                yield "", after[numbers[-1]]

    @abstractmethod
    def facts(self, view: View) -> Iterator[str]:
        """What a player must keep in mind in this hand."""

    def standing(self, view: View, seat: int) -> Iterator[str]:
        """What is public about a seat, besides its cards."""
        if seat == view.dealer:
            yield "dealer"

    def is_out(self, view: View, seat: int) -> bool:
        """Whether a seat has left the hand while it goes on."""
        return any(event[:2] == (seat, self.leaving) for event in view.history)

    def absence(self, view: View, seat: int) -> str:
        """What a showdown says in place of the cards of a seat that `is_out`."""
        return "dropped out"

    def wild_cards(self, view: View) -> Hand:
        return ()

    def meld_name(self, meld: Meld) -> str:
        """The caption of a meld in a hand."""
        return "meld"

    def grouped(self, view: View) -> Arrangement:
        """The seat's hand in the melds that are of use to it."""
        return self.in_order(view._arranged(), view)

    def in_order(self, hand: Arrangement, view: View) -> Arrangement:
        """A hand with its loose cards in a helpful order."""
        return replace(hand, unmelded=by_rank(hand.unmelded))

    @abstractmethod
    def count_text(self, view: View) -> str:
        """What the hand would count against its seat if play ended now."""

    @abstractmethod
    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        """Where a seat's score came from, in a hand that was scored."""


def presenter_of(rules: Rules) -> Presenter:
    """The presenter of a game's family, whose folder is imported only now."""
    return import_module(f"rummy_experiments._games.{rules.family}.presenter").PRESENTER


def match_stage(view: View, in_replay: bool = False) -> Iterator[str]:
    """A replay has its own number for each hand, so there the hand's place in its match is given without one."""
    rules, played = view.rules, view.hand_number
    target = rules.target and points(-rules.target if rules.scoring == "penalty" else rules.target)
    goal = f"a pool of {rules.pool}" if rules.pool else target
    length = f"to {goal}" if goal else f"of {match_hands(rules)}"
    if view._setup.match and in_replay:
        yield f"Match {length}, " + (f"after {played} hand{'s' * (played > 1)}" if played else "first deal")
    elif view._setup.match:
        yield f"Hand {played + 1}{', playing' * bool(goal)} {length}"


def settlement(outcome: Outcome, seat: int, names: Names, doubled: bool = False) -> str:
    """What a winner collects, or what a loser pays: the difference from the winner's count, and the ending's bonus."""
    score = outcome.scores[seat]
    if seat in outcome.winners:
        return names.does(seat, f"collect {points(score)}" + ", an even share" * (len(outcome.winners) > 1))
    held, least = outcome.hands[seat].deadwood, outcome.hands[outcome.winners[0]].deadwood
    sum_ = f"{held} − {least}" if least else str(held)
    if bonus := -score / (1 + doubled) - (held - least):
        sum_ += f" + {points(bonus)} {outcome.ending} bonus"
    if doubled:
        sum_ = f"2 × ({sum_})" if least or bonus else f"2 × {sum_}"
    return names.does(seat, f"pay {worked(sum_, -score)}")


def worked(sum_: str, value: float) -> str:
    """A sum and what it comes to, unless it is only that number."""
    return sum_ if sum_ == points(value) else f"{sum_} = {points(value)}"


def needs_card(kind: str) -> bool:
    return FORMS[kind].startswith("CARD")
