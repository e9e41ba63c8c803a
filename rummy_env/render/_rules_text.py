"""A game's rules in words, written from the options in force."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import fields

from rummy_env._family.interface import family_of
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS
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
    "deep": "A turn starts with a draw from the stock, or the top discard, or a deeper discard with all the cards "
    "above it. That deeper card must go to the table in that turn, and the hand may not grow past 40 cards.",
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
        deals = [f" ({size} cards dealt)" * (len(set(rules._hand_sizes)) > 1) for size in rules._hand_sizes]
        lines = (f"{number:4}. {each}{deals[number - 1]}" for number, each in enumerate(rules.contracts, 1))
        yield "\n".join(["Contracts:", *lines])


def _deal(rules: Rules) -> Iterator[str]:
    pack = ("one pack", "two packs", "three packs")[rules.packs - 1]
    if rules.ranks * rules.suits < 52:
        pack = f"a pack of the ranks A to {RANK_LETTERS[rules.ranks - 1]} in {' '.join(SUIT_LETTERS[: rules.suits])}"
    if rules.jokers:
        pack += f" and {rules.jokers} joker{'s' * (rules.jokers > 1)}"
    upcard = "One card is turned up to start the discard pile." if rules.upcard else "No card is turned up."
    dealt = " or ".join(map(str, sorted(set(rules._hand_sizes))))
    yield f"Each player is dealt {dealt} cards from {pack}. {upcard} The player on the dealer's left starts."
    suits = "in any suits" if rules.repeat_suits else "in different suits"
    run = ("three", "four", "five")[rules.min_run - 3]
    ace = _ACES[rules.ace if rules.spec.ace_may_be_high else "low"]
    yield f"A set is three or more cards of a rank, {suits}. A run is {run} or more in sequence in one suit. {ace}"
    for option in fields(rules):
        if option.metadata.get("says") and (value := getattr(rules, option.name)) != option.default:
            yield option.metadata["says"].format(value)
    again = "" if rules.rediscard or rules.take_discard == "never" else ", which may not be the card just taken"
    yield f"{_TAKING[rules.take_discard]} It ends with a discard{again}."


def _match(rules: Rules) -> str:
    at_most = f"or the highest after {rules.max_hands} hands."
    if rules.pool:
        return f"A player whose total reaches -{rules.pool} is out. A match goes to the last one left, {at_most}"
    if not rules.target:
        each = ", one for each contract" if rules.rounds == len(rules.contracts) else ", taking the contracts in turn"
        return f"A match is {rules.rounds} hands{each * bool(rules.contracts)}, and the highest total wins."
    goal = {
        "pay-winner": f"the first player to win {rules.target} points",
        "tabled": f"the highest total once one reaches {rules.target}",
        "penalty": f"the highest total once one falls to -{rules.target}",
    }[rules.scoring]
    return (
        f"A match goes to {goal}, {at_most}"
        + " A tie for the lead plays on." * rules.tie_plays_on
        + " The hands take the contracts in turn." * bool(rules.contracts)
        + f" Each hand won then adds {rules.box_bonus}." * bool(rules.box_bonus)
        + f" The match's winner then adds {rules.game_bonus}." * bool(rules.game_bonus)
        + " That is doubled if nobody else won a hand." * bool(rules.game_bonus and rules.shutout_doubles)
    )


def _afterwards(rules: Rules) -> Iterator[str]:
    yield _match(rules)
    if rules._has_kitty:
        losers = "losers" if rules.kitty_cutoff is None else f"losers who paid under {rules.kitty_cutoff}"
        yield f"Each puts 1 in the kitty. The winner takes 75%; the {losers} share the rest, more for paying less."
    yield f"A hand is cut off, unscored, after {rules.turn_limit} turns a player. The stake is {rules.stake:g} a point."
