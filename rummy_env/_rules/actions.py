"""Moves as text."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Self

from rummy_env._base.errors import CardError, IllegalAction, quoted, unknown
from rummy_env._rules.cards import card_name, with_slashes, words
from rummy_env._rules.presets import GAMES

# Each kind of action, and what follows its name.
FORMS = {"draw": "", "take": "", "pass": "", "discard": "CARD"}
FORMS |= {kind: form for spec in GAMES.values() for kind, form in spec.moves.items()}


class UnknownAction(IllegalAction):
    """Text whose first word is no kind of move in any game."""


class Action(str):
    """A move. It is its own clean text, so `Action("Discard 10h") == "discard TH"`.

    Attributes:
        kind: the first word.
        card: the card played, if there is just one; or the one down to which the pile is taken.
        stands_for: the card that a wild `card` is played as, in a run.
        place: the table meld aimed at, from 0.
        melds: the cards of each meld in a `meld` action, wilds written as `JK=8H`.
        kept: the cards that `lay-down keeping CARDS` holds back.
        id: the number in the environments' action space, for an action that came from `legal_actions`.
    """

    kind: str
    card: str | None = None
    stands_for: str | None = None
    place: int | None = None
    melds: tuple[tuple[str, ...], ...] = ()
    kept: tuple[str, ...] = ()
    id: int | None = None

    def __new__(cls, text: str, id: int | None = None) -> Self:
        try:
            clean, parts = _parse(str(text))
        except CardError as error:
            raise IllegalAction(str(error)) from None
        action = super().__new__(cls, clean)
        vars(action).update(parts, id=id)
        return action

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an action cannot be changed")

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[str, int | None]]:
        return type(self), (str(self), self.id)


def _played(word: str) -> str:
    card, equals, stands_for = word.partition("=")
    return card_name(card) + (equals and f"={card_name(stands_for)}")


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[str, dict[str, Any]]:
    kind, *rest = words(with_slashes(text).replace("/", " / ").replace("_", "-").replace("?", "")) or [""]
    kind = kind.lower()
    if rest:  # "big gin", "lay off" and "May I?"
        joined = next((name for name in (f"{kind}-{rest[0].lower()}", kind + rest[0].lower()) if name in FORMS), None)
        kind, rest = (joined, rest[1:]) if joined else (kind, rest)
    if kind not in FORMS:
        raise UnknownAction(unknown("action", kind, FORMS))
    misread = IllegalAction(f"cannot read {quoted(text)}: write it as {f'{kind} {FORMS[kind]}'.strip()}")
    if kind == "meld":
        melds = tuple(tuple(map(_played, meld.split())) for meld in " ".join(rest).split("/"))
        if not all(melds):
            raise misread
        return f"meld {' / '.join(map(' '.join, melds))}", {"kind": kind, "melds": melds}
    if kind == "lay-down" and len(rest) > 1 and rest[0].lower() == "keeping":
        kept = tuple(map(card_name, rest[1:]))
        return f"lay-down keeping {' '.join(kept)}", {"kind": kind, "kept": kept}
    slots = FORMS[kind].split()
    if slots == ["[CARD]"]:
        slots = ["CARD"] * bool(rest)
    if len(rest) != len(slots):
        raise misread
    parts: dict[str, Any] = {"kind": kind}
    clean = [kind]
    for slot, word in zip(slots, rest, strict=True):
        if slot == "MELD":
            if not word.isdecimal() or len(word) > 3:
                raise misread
            parts["place"] = int(word)
            clean.append(str(int(word)))
        else:
            clean.append(card_name(word) if slot == "CARD" else _played(word))
            card, _, stands_for = clean[-1].partition("=")
            parts |= {"card": card, "stands_for": stands_for or None}
    return " ".join(clean), parts
