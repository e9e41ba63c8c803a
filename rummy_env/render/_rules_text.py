"""A game's rules in words, written from the options in force."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import fields

from rummy_env._family.interface import family_of
from rummy_env._rules.cards import JOKER_NAME
from rummy_env._rules.options import Rules

_ACES = {
    "low": "An ace runs low only.",
    "high": "An ace runs high only.",
    "either": "An ace runs low or high, but no run turns the corner.",
}
_TAKING = {
    "free": "A turn starts with a draw from the stock, or the top discard.",
    "to-meld": "A turn starts with a draw from the stock, or the top discard if it goes to the table in that turn.",
    "never": "A turn starts with a draw from the stock: a discard is never taken.",
}


def rules_text(rules: Rules) -> str:
    """What `rummy rules` prints: the rules, then the options."""
    options = [
        f"{name}={json.dumps(value).strip(chr(34))}" for name, value in rules.options.items() if name != "contracts"
    ]
    return "\n\n".join([*_sections(rules), textwrap.fill(f"Options: {', '.join(options)}", 100)])


def description(rules: Rules) -> str:
    """What `Rules.describe` returns: the rules, then how to write cards and moves."""
    notation = (
        "A card is written as its rank (A 2 3 4 5 6 7 8 9 T J Q K, where T is ten) and its suit (C D H S), so TH is "
        f"the ten of hearts.{' JK is a joker.' * (JOKER_NAME in rules.pack)} The pictures are J, Q and K. The stock is "
        "the face-down pile. A meld is a set or a run. Seats are numbered from 0, and play goes to the next number, "
        "which is on the left."
    )
    moves = [
        "draw: draw the top card of the stock.",
        *["take: take the top card of the discard pile, in place of drawing."] * (rules.take_discard != "never"),
        "discard CARD: put that card on the discard pile, and end your turn.",
        *family_of(rules).moves_text(rules),
    ]
    return "\n\n".join([*_sections(rules), textwrap.fill(notation, 100), f"Moves:\n{_bullets(moves)}"])


def _bullets(points: Iterable[str]) -> str:
    return "\n".join(textwrap.fill(point, 100, initial_indent="- ", subsequent_indent="  ") for point in points)


def _sections(rules: Rules) -> Iterator[str]:
    yield f"{rules.name}, for {rules.players} players"
    yield _bullets([*_deal(rules), *family_of(rules).rules_text(rules), *_afterwards(rules)])
    if rules.contracts:
        yield "\n".join(["Contracts:", *(f"{number:4}. {each}" for number, each in enumerate(rules.contracts, 1))])


def _deal(rules: Rules) -> Iterator[str]:
    packs, jokers = rules.spec.packs(rules.players)
    pack = f"{('one pack', 'two packs', 'three packs')[packs - 1]}{f' and {jokers} jokers' if jokers else ''}"
    upcard = "No card is turned up." if rules.contracts else "One card is turned up to start the discard pile."
    yield f"Each player is dealt {rules.hand_size} cards from {pack}. {upcard} The player on the dealer's left starts."
    suits = "in any suits" if rules.contracts else "in different suits"
    ace = _ACES[rules.ace if rules.spec.ace_may_be_high else "low"]
    yield f"A set is three or more cards of a rank, {suits}. A run is three or more in sequence in one suit. {ace}"
    for option in fields(rules):
        if option.metadata.get("says") and (value := getattr(rules, option.name)) != option.default:
            yield option.metadata["says"].format(value)
    again = "" if rules.rediscard or rules.take_discard == "never" else ", which may not be the card just taken"
    yield f"{_TAKING[rules.take_discard]} It ends with a discard{again}."


def _afterwards(rules: Rules) -> Iterator[str]:
    if "rounds" in rules.options:
        yield f"A match is {rules.rounds} hands, and the highest total wins."
    if "kitty_cutoff" in rules.options:
        losers = "losers" if rules.kitty_cutoff is None else f"losers who paid under {rules.kitty_cutoff}"
        yield f"Each puts 1 in the kitty. The winner takes 75%; the {losers} share the rest, more for paying less."
    yield f"A hand is cut off, unscored, after {rules.turn_limit} turns a player. The stake is {rules.stake:g} a point."
