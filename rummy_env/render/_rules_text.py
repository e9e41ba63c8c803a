"""A game's rules in words, written from the options in force."""

import json
import textwrap
from collections.abc import Iterator

from rummy_env._game.setup import has_kitty
from rummy_env._rules.options import Rules
from rummy_env._rules.presets import packs_and_jokers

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
    play = {"gin": _gin, "knock": _knock, "kentucky": _kentucky}.get(rules.game, _going_out)
    points = [*_deal(rules), *play(rules), *_afterwards(rules)]
    lines = [textwrap.fill(point, 100, initial_indent="- ", subsequent_indent="  ") for point in points]
    contracts = [f"{number:4}. {contract}" for number, contract in enumerate(rules.contracts, start=1)]
    options = [
        f"{name}={json.dumps(value).strip(chr(34))}" for name, value in rules.options.items() if name != "contracts"
    ]
    heading = f"{rules.name}, for {rules.players} players"
    sections = [heading, "\n".join(lines), "\n".join(["Contracts:", *contracts]) if contracts else ""]
    return "\n\n".join(filter(None, [*sections, textwrap.fill(f"Options: {', '.join(options)}", 100)]))


def _deal(rules: Rules) -> Iterator[str]:
    packs, jokers = packs_and_jokers(rules.game, rules.players)
    pack = f"{('one pack', 'two packs', 'three packs')[packs - 1]}{f' and {jokers} jokers' if jokers else ''}"
    upcard = "No card is turned up." if rules.contracts else "One card is turned up to start the discard pile."
    yield f"Each player is dealt {rules.hand_size} cards from {pack}. {upcard} The player on the dealer's left starts."
    suits = "in any suits" if rules.contracts else "in different suits"
    ace = _ACES["low" if rules.family == "knocking" else rules.ace]
    yield f"A set is three or more cards of a rank, {suits}. A run is three or more in sequence in one suit. {ace}"
    if rules.upcard_offer:
        yield "The first up-card is offered to each player in turn. If all pass, the starter draws from the stock."
    again = "" if rules.rediscard or rules.take_discard == "never" else ", which may not be the card just taken"
    yield f"{_TAKING[rules.take_discard]} It ends with a discard{again}."


def _deadwood() -> str:
    return "Deadwood is the least value that a hand can leave unmelded: an ace 1, a picture 10, the rest their number."


def _gin(rules: Rules) -> Iterator[str]:
    yield _deadwood()
    limit = "the value of the first up-card (an ace means gin only)" if rules.oklahoma else rules.knock_limit
    yield f"A player may knock with a discard that leaves deadwood of at most {limit}."
    yield "Each opponent then melds, and lays off on the knocker's melds, to leave least deadwood."
    beaten = "as little as" if rules.tie_undercuts else "less than"
    yield (
        f"The knocker wins the difference from each opponent, unless someone has {beaten} the knocker. Then the lowest "
        f"opponent wins the differences, and {rules.undercut_bonus} more from the knocker for the undercut."
    )
    yield f"Gin is a knock with no deadwood. Nobody lays off, and each pays their deadwood and {rules.gin_bonus}."
    if rules.big_gin_bonus is not None:
        yield f"A drawn hand that melds whole may be declared as big gin, for {rules.big_gin_bonus} in place of that."
    yield f"If a turn ends with no knock and only {rules.wall} cards in the stock, the hand is void."
    yield (
        f"A match goes to the first player to win {rules.target} points, or the highest after {rules.max_hands} hands."
        + f" Each hand won then adds {rules.box_bonus}." * bool(rules.box_bonus)
        + f" The match's winner then adds {rules.game_bonus}." * bool(rules.game_bonus)
    )


def _knock(rules: Rules) -> Iterator[str]:
    yield _deadwood()
    yield "Any discard may be a knock. Nobody lays off. The lowest deadwood wins the difference from each other player."
    yield (
        f"A knocker with no deadwood wins {rules.gin_bonus} more from each; any other who is lowest alone, "
        f"{rules.knock_bonus} more. A knocker with more than the winner pays {rules.undercut_bonus} more."
    )
    yield "A knocker who ties for lowest, above zero, neither wins nor pays. Other players who tie share the payments."
    yield "With the stock empty, a player takes the discard or passes. Once all pass, the lowest wins, with no bonus."


def _going_out(rules: Rules) -> Iterator[str]:
    yield "After drawing, a player may lay melds, and lay off on any meld, but must keep a card to discard."
    if rules.game == "kalooki":
        yield (
            f"A player's first melds must total {rules.opening} in one turn. Only then may they lay off, or swap a "
            "joker on the table for the card that it stands for."
        )
    joker = f"a joker {rules.joker_penalty}, " if rules.game == "kalooki" else ""
    yield (
        f"The first to discard their last card wins the value of every other hand: {joker}an ace 11, a picture 10, the "
        f"rest their number. Going out in one turn, with nothing laid before, "
        f"wins {rules.one_turn_bonus} more from each."
    )
    times = {0: "never", 1: "once"}.get(rules.reshuffles, f"{rules.reshuffles} times")
    yield f"An empty stock is made again from the discards ({times}). After that, the lowest hand wins the differences."


def _kentucky(rules: Rules) -> Iterator[str]:
    yield f"Jokers{' and twos' if rules.wild_deuces else ''} are wild."
    yield "A player lays the hand's whole contract in one turn. From then on they may lay off on any meld."
    yield "If a discard could be laid off, another player who has laid their contract may call Kentucky and play it."
    yield (
        "Otherwise a player out of turn may ask May I? Unless the next player takes the discard, the caller gets "
        f"it and a card from the stock. Each player is allowed {rules.may_i_limit} calls a hand."
    )
    yield "The hand ends when a player discards their last card, or with the turn in which the stock runs out."
    yield "A player scores the cards they laid less those they hold: a wild 50, an ace 20, ten to king 10, the rest 5."
    yield "A match is one hand for each contract, and the highest total wins."


def _afterwards(rules: Rules) -> Iterator[str]:
    if "rounds" in rules.options:
        yield f"A match is {rules.rounds} hands, and the highest total wins."
    if has_kitty(rules):
        losers = "losers" if rules.kitty_cutoff is None else f"losers who paid under {rules.kitty_cutoff}"
        yield f"Each puts 1 in the kitty. The winner takes 75%; the {losers} share the rest, more for paying less."
    yield f"A hand is cut off, unscored, after {rules.turn_limit} turns a player. The stake is {rules.stake:g} a point."
