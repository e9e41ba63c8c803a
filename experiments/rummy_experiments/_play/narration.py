"""Players, moves and questions in plain English. All of it is told from a view, so it gives nothing away."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rummy_env._game.setup import match_hands
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.outcomes import Event

_DEEDS = {
    "draw": "draw",
    "take": "take {card}",
    "pass": "pass",
    "discard": "discard {card}",
    "knock": "knock with {card}",
    "big-gin": "declare big gin",
    "meld": "meld {melds}",
    "layoff": "lay off {played} on meld {place}",
    "swap": "swap {card} for a joker in meld {place}",
    "may-i": "call May I? on {card}",
    "allow": "allow it",
    "kentucky": "call Kentucky with {played} on meld {place}",
}
_LABELS = {"lay-down": "Lay down", "may-i": "May I?", "allow": "Allow", "big-gin": "Big gin"}


def listed(things: Iterable[str]) -> str:
    *most, last = things
    return f"{', '.join(most)} and {last}" if most else last


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}".replace("-", "−")


class Names(tuple[str, ...]):
    """What to call each seat. Those that share a label are told apart by seat number."""

    you: int | None

    def __new__(cls, labels: Sequence[str], you: int | None = None) -> "Names":
        told = [f"{label} {seat}" if labels.count(label) > 1 else label for seat, label in enumerate(labels)]
        names = super().__new__(cls, ("You" if seat == you else name for seat, name in enumerate(told)))
        names.you = you
        return names

    def does(self, seat: int, *deeds: str) -> str:
        """A sentence, from deeds that each begin with a bare verb."""
        return f"{self[seat]} {listed(deeds if seat == self.you else map(_third_person, deeds))}."


def _third_person(deed: str) -> str:
    verb, space, rest = deed.partition(" ")
    return {"are": "is", "have": "has", "go": "goes", "pass": "passes"}.get(verb, f"{verb}s") + space + rest


def _deed(action: Action, card: str | None) -> str:
    if action.kind not in _DEEDS:  # a step of manual melding
        return f"play {action}"
    played = f"{card}={action.stands_for}" if action.stands_for else card
    melds = " / ".join(map(" ".join, action.melds))
    return _DEEDS[action.kind].format(card=card, played=played, place=action.place, melds=melds)


def label(action: Action, view: View) -> str:
    """What a button that makes the move would say."""
    deed = _deed(action, action.card or "".join(view.discard_pile[-1:]))
    return _LABELS.get(action) or deed[0].upper() + deed[1:]


def is_news(event: Event, view: View) -> bool:
    """In Kentucky most moves only decline a call."""
    return event.action != "pass" or not view.contract


def story(view: View, names: Names, start: int = 0) -> Iterator[str]:
    """A sentence for each run of moves by one seat, from the `start`th move of the hand."""
    news = (event for event in view.history[start:] if is_news(event, view))
    for seat, events in groupby(news, key=lambda event: event.seat):
        yield names.does(seat, *(_deed(event.action, event.card) for event in events))


def question(view: View, names: Names) -> str:
    """What the view's seat is being asked, when it is to move."""
    kinds, top = {action.kind for action in view.legal_actions()}, "".join(view.discard_pile[-1:])
    if view.phase == "answer":
        return f"{names[view.details['caller']]} asks “May I?” for {top}. Take it yourself, or allow the call."
    if view.phase != "discard":
        return {
            "draw": f"Draw from the stock, or take {top}." if "take" in kinds else "Draw from the stock.",
            "offer": f"Take the up-card, {top}, or pass.",
            "take-or-pass": f"The stock is empty. Take {top}, or pass.",
            "kentucky": f"{top} fits the table. Call Kentucky, or pass.",
            "may-i": f"May I? Ask for {top}, with a card from the stock, or pass.",
        }[view.phase]
    if owed := view.details.get("must_meld"):
        return f"You took {owed}, so put it on the table."
    if "lay-down" in kinds:
        return "You can lay cards down. Then discard."
    return "Discard, or knock." if "knock" in kinds else "Discard a card."


def facts(view: View) -> Iterator[str]:
    """What a player must keep in mind in this hand."""
    rules = view.rules
    if view._setup.match:
        length = f", playing to {rules.target}" if rules.game == "gin" else f" of {match_hands(rules)}"
        yield f"Hand {view.hand_number + 1}{length}"
    if view.contract:
        yield f"Contract: {view.contract}"
    if rules.opening:
        yield f"Open with {rules.opening}"
    if rules.game == "gin":
        limit = view.details["knock_limit"]
        yield f"Knock with {limit} or less" if limit else "Gin only"


def standing(view: View, seat: int) -> Iterator[str]:
    """What is public about a seat, besides its cards."""
    details = view.details
    if seat == view.dealer:
        yield "dealer"
    if view.contract:
        if details["opened"][seat]:
            yield f"{details['points_down'][seat]} down"
        yield f"May I? ×{details['calls_left'][seat]}"
    elif view.rules.opening and details["opened"][seat]:
        yield "open"
