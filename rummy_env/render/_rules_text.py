"""A game's rules in words, written from the options in force."""

import json
import textwrap
from collections.abc import Iterator

from rummy_env._families import family_module
from rummy_env._game.setup import has_kitty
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
    wording = family_module("rummy_env.render._wording.{family}", rules)
    points = [*_deal(rules), *wording.points(rules), *_afterwards(rules)]
    lines = [textwrap.fill(point, 100, initial_indent="- ", subsequent_indent="  ") for point in points]
    contracts = [f"{number:4}. {contract}" for number, contract in enumerate(rules.contracts, start=1)]
    options = [
        f"{name}={json.dumps(value).strip(chr(34))}" for name, value in rules.options.items() if name != "contracts"
    ]
    heading = f"{rules.name}, for {rules.players} players"
    sections = [heading, "\n".join(lines), "\n".join(["Contracts:", *contracts]) if contracts else ""]
    return "\n\n".join(filter(None, [*sections, textwrap.fill(f"Options: {', '.join(options)}", 100)]))


def _deal(rules: Rules) -> Iterator[str]:
    packs, jokers = rules.spec.packs(rules.players)
    pack = f"{('one pack', 'two packs', 'three packs')[packs - 1]}{f' and {jokers} jokers' if jokers else ''}"
    upcard = "No card is turned up." if rules.contracts else "One card is turned up to start the discard pile."
    yield f"Each player is dealt {rules.hand_size} cards from {pack}. {upcard} The player on the dealer's left starts."
    suits = "in any suits" if rules.contracts else "in different suits"
    ace = _ACES[rules.ace if rules.spec.ace_may_be_high else "low"]
    yield f"A set is three or more cards of a rank, {suits}. A run is three or more in sequence in one suit. {ace}"
    if rules.upcard_offer:
        yield "The first up-card is offered to each player in turn. If all pass, the starter draws from the stock."
    again = "" if rules.rediscard or rules.take_discard == "never" else ", which may not be the card just taken"
    yield f"{_TAKING[rules.take_discard]} It ends with a discard{again}."


def _afterwards(rules: Rules) -> Iterator[str]:
    if "rounds" in rules.options:
        yield f"A match is {rules.rounds} hands, and the highest total wins."
    if has_kitty(rules):
        losers = "losers" if rules.kitty_cutoff is None else f"losers who paid under {rules.kitty_cutoff}"
        yield f"Each puts 1 in the kitty. The winner takes 75%; the {losers} share the rest, more for paying less."
    yield f"A hand is cut off, unscored, after {rules.turn_limit} turns a player. The stake is {rules.stake:g} a point."
