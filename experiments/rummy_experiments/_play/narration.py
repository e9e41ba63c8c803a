"""Players and moves in plain English. All of it is told from a view, so it gives nothing away."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rummy_env._game.setup import match_hands
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.outcomes import Event
from rummy_experiments._play.families import presenter_of


def listed(things: Iterable[str]) -> str:
    *most, last = things
    return f"{', '.join(most)} and {last}" if most else last


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}".replace("-", "−")


def by_name(names: Iterable[str], values: Iterable[float]) -> str:
    """A figure for each seat. The colon keeps it apart from a name that ends in a number."""
    return "; ".join(f"{name}: {points(value)}" for name, value in zip(names, values, strict=True))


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


def _deed(action: Action, card: str | None, view: View) -> str:
    kind = presenter_of(view.rules).kinds.get(action.kind)  # the steps by which a learner builds a meld have none
    played = f"{card}={action.stands_for}" if action.stands_for else card
    return (kind.deed if kind else "play {action}").format(action=action, card=card, played=played, place=action.place)


def label(action: Action, view: View) -> str:
    """What a button that makes the move would say."""
    deed = _deed(action, action.card or "".join(view.discard_pile[-1:]), view)
    kind = presenter_of(view.rules).kinds.get(action.kind)
    return (kind and kind.label) or deed[0].upper() + deed[1:]


def is_news(event: Event, view: View) -> bool:
    """In Kentucky most moves only decline a call."""
    return event.action != "pass" or not view.contract


def story(view: View, names: Names, start: int = 0) -> Iterator[tuple[str, str]]:
    """For each run of moves by one seat, from move `start` of the hand: their numbers, from 0, and a sentence."""
    news = (move for move in enumerate(view.history[start:], start) if is_news(move[1], view))
    for seat, run in groupby(news, key=lambda move: move[1].seat):
        numbers, events = zip(*run, strict=True)
        span = f"{numbers[0]}–{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
        yield span, names.does(seat, *(_deed(event.action, event.card, view) for event in events))


def match_stage(view: View, in_replay: bool) -> str:
    """A replay has its own number for each hand, so there the hand's place in its match is given without one."""
    rules, played = view.rules, view.hand_number
    length = f"to {rules.target}" if "target" in rules.options else f"of {match_hands(rules)}"
    if not in_replay:
        return f"Hand {played + 1}{', playing' * ('target' in rules.options)} {length}"
    return f"Match {length}, " + (f"after {played} hand{'s' * (played > 1)}" if played else "first deal")
