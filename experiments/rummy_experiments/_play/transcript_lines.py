"""The lines of a typed game, read as facts and moves. Whether they can have happened is for `transcript` to say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from rummy_env._base.errors import CardError, RummyError, quoted
from rummy_env._game.hidden import Play
from rummy_env._rules.cards import card_name, with_slashes, words

ME = ("me", "i", "you")

_FACTS = {
    "game": "game",
    "rules": "rules?",
    "players": "players",
    "totals": "totals?",
    "contract": "contract|round",
    "dealer": "dealer",
    "hand": r"(?:my )?hand(?: \d+(?= ?:|$))?",
    "upcard": "up[- ]?card",
    "cut": "cut",
}
_FACT = re.compile("(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _FACTS.items()) + r")\b ?[:=]? ?", re.I)

# A word that begins another, as `d` does, comes after it.
_VERBS = {
    "discard": "discard(?:s|ed)?|throws?|threw",
    "declare": "declare[sd]?",
    "drop": "drop(?:s|ped)?",
    "draw": "draws?|drew|d",
    "take": "takes?|took|t",
    "pass": "pass(?:es|ed)?|p",
    "big-gin": "big[- ]gin",
    "gin": "gin",
    "knock": "knock(?:s|ed)?|k",
    "meld": "meld(?:s|ed)?|(?:lays?|laid)[- ]down|m",
    "layoff": "(?:lays?|laid)[- ]?off|l",
    "swap": "swap(?:s|ped)?",
    "may-i": "may[- ]i",
    "allow": "allow(?:s|ed)?",
    "kentucky": "kentucky",
    "show": "show(?:s|ed)?",
}
_SOURCES = {"draw": "stock|deck", "take": "discard pile|discards?|pile"}
_TOKEN = re.compile(
    "|".join(
        [
            *(rf"from (?:the )?(?:{form})\b(?P<from_{kind}>)" for kind, form in _SOURCES.items()),
            r"(?:on|onto|to) (?:meld |the )?(?P<on>[^\s,;/]+)",
            r"(?:and|then|with|the|it|a|card|up-?card|go|goes|went|calls?)(?![^\s,;/])",
            *(rf"(?P<{kind.replace('-', '_')}>{form})\b(?![♣♦♥♠♧♢♡♤])" for kind, form in _VERBS.items()),
            r"(?P<gap>[,;/])",
            r"(?P<word>[^\s,;/]+)",
        ]
    ),
    re.I,
)


@dataclass
class Move:
    """A move as it was typed.

    Attributes:
        groups: its cards, parted where a comma or a slash was.
        on: the meld that it is aimed at, by its number or by a card in it.
        is_gin: whether a knock was called gin.
    """

    line: int
    name: str
    kind: str
    groups: list[list[str]] = field(default_factory=lambda: [[]])
    on: str = ""
    is_gin: bool = False

    @property
    def cards(self) -> list[str]:
        return list(chain(*self.groups))

    @property
    def play(self) -> Play:
        return Play(self.kind, [word[:2] for word in self.cards])

    def but(self, kind: str, *groups: Sequence[str]) -> "Move":
        return replace(self, kind=kind, groups=[list(group) for group in groups])


def plain(line: str) -> str:
    """A line without its comment, any number or bullet before it, and any full stop."""
    text = " ".join(line.partition("#")[0].replace("\ufeff", "").replace("\u200b", "").replace("：", ":").split())
    return re.sub(r"^(?:\d+[.):]|[-*•]) ?", "", text).rstrip(" .!,;")


def fact_in(line: str) -> tuple[str, str] | None:
    """The name and the value of a line such as `dealer: Ann`."""
    found = _FACT.match(line)
    return (str(found.lastgroup), line[found.end() :]) if found else None


def name_in(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Who moves in a line, and the rest of it."""
    for name in sorted([*names, *ME], key=len, reverse=True):
        if found := re.match(rf"{re.escape(name)}(?: ?:| |$)", line, re.I):
            return name, line[found.end() :]
    name, _, rest = line.partition(":" if ":" in line else " ")
    return name.strip(), rest


def moves_in(text: str, line: int, name: str) -> list[Move]:
    """The moves of one line. A card that no verb has a use for is a discard."""
    moves: list[Move] = []
    for token in _TOKEN.finditer(re.sub(r" ?= ?", "=", with_slashes(text)).translate(str.maketrans("[]?", "   "))):
        what, last = (token.lastgroup or "").replace("_", "-"), moves[-1] if moves else None
        if what == "gin" and last and last.kind == "knock":  # as in `knocks with gin`
            last.is_gin = True
        elif what in _VERBS:
            moves.append(Move(line, name, "knock" if what == "gin" else what, is_gin=what == "gin"))
        elif what == "word" and last and token[0].isdecimal():
            last.on = token[0]
        elif what == "word":
            moves += [] if last else [Move(line, name, "discard")]
            moves[-1].groups[-1].append(_card(token[0]))
        elif what == "on" and last:
            last.on = token["on"] if token["on"].isdecimal() else _card(token["on"])
        elif what == "gap" and last:
            last.groups.append([])
        elif what.startswith("from") and last and last.kind in _SOURCES:
            last.kind = what.removeprefix("from-")
    if not moves:
        raise RummyError("it has no move. Begin a remark with #")
    return [part for move in moves for part in _parted(move)]


def _card(word: str) -> str:
    try:
        return "=".join(map(card_name, "".join(words(word)).split("=")))
    except CardError:
        raise CardError(f"{quoted(word)} is neither a move nor a card such as 7H. Begin a remark with #") from None


def _parted(move: Move) -> Iterator[Move]:
    """One move for each lay-off, and any discard that was typed as a bare card."""
    cards, groups = move.cards, [group for group in move.groups if group]
    if move.kind == "layoff" and cards:
        yield from (move.but("layoff", [card]) for card in cards)
        return
    if move.kind == "meld":
        groups = [cards] if all(len(group) == 1 for group in groups) else groups
        rest = groups.pop() if len(groups[-1]) == 1 < len(groups) else []
        yield move.but("meld" if cards else "lay-down", *groups)
    elif move.kind == "show":
        yield move
        return
    else:
        is_bare = move.kind == "take" and len(cards) == 1 and not move.groups[0]  # as in `take, 9C`
        own, rest = ([], cards) if is_bare else (cards[:1], cards[1:])
        yield move.but(move.kind, own)
    if len(rest) > (move.kind in ("draw", "take", "meld")):
        raise RummyError(f"too many cards follow {move.kind}: say what was done with {rest[-1]}")
    if rest:
        yield move.but("discard", rest)
