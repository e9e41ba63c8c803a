"""Gin and Knock Rummy in words."""

from collections.abc import Iterator

from rummy_env._family.view import BaseView
from rummy_env._rules.options import Rules


def points(rules: Rules) -> Iterator[str]:
    yield "Deadwood is the least value that a hand can leave unmelded: an ace 1, a picture 10, the rest their number."
    yield from _gin(rules) if rules.game == "gin" else _knock(rules)


def _gin(rules: Rules) -> Iterator[str]:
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
    if rules.spades_double:
        yield "A hand whose first up-card is a spade scores double, bonuses included."


def _knock(rules: Rules) -> Iterator[str]:
    yield "Any discard may be a knock. Nobody lays off. The lowest deadwood wins the difference from each other player."
    yield (
        f"A knocker with no deadwood wins {rules.gin_bonus} more from each; any other who is lowest alone, "
        f"{rules.knock_bonus} more. A knocker with more than the winner pays {rules.undercut_bonus} more."
    )
    yield "A knocker who ties for lowest, above zero, neither wins nor pays. Other players who tie share the payments."
    yield "With the stock empty, a player takes the discard or passes. Once all pass, the lowest wins, with no bonus."


def moves(rules: Rules) -> Iterator[str]:
    yield "knock CARD: discard that card and knock, which ends the hand. Gin is played as a knock too."
    if rules.upcard_offer or rules.game == "knock":
        yield f"pass: decline the {'first up-card' if rules.upcard_offer else 'discard, once the stock is empty'}."
    if rules.big_gin_bonus is not None:
        yield "big-gin: end the hand with every card melded, and no discard."


def position(view: BaseView) -> Iterator[str]:
    if "knock_limit" in view.details:
        yield f"The most deadwood with which a player may knock is {view.details['knock_limit']}."
    if view.details.get("doubled"):
        yield "The first up-card was a spade, so this hand scores double."
