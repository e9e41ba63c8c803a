"""The end of a hand, explained line by line. The engine has scored it; this only says where each figure came from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rummy_env._game.game import Game
from rummy_env._game.solve import arrange
from rummy_env._game.view import View
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Outcome
from rummy_experiments._play.narration import Names, listed, points

_DEEDS = {
    "knock": ("knock", "win"),
    "gin": ("go gin",),
    "undercut": ("knock", "are undercut"),
    "out": ("go out",),
    "one-turn": ("go out in one turn",),
}
_UNSCORED = {
    "void": "The stock is down to the wall, so the hand is void.",
    "truncated": "The hand is cut off at the turn limit, and nobody scores.",
}


@dataclass(frozen=True)
class ScoreExplanation:
    headline: str
    seats: list[list[str]]  # each seat's lines
    closing: list[str]


def explain_score(game: Game, names: Names) -> ScoreExplanation:
    """For a game whose hand has just ended."""
    outcome, view = game.outcomes[-1], game.view(0)
    if outcome.knocker is not None:
        headline = names.does(outcome.knocker, *_DEEDS[outcome.ending])
    else:
        headline = _UNSCORED.get(outcome.ending, "The stock runs out.")
    seats = [list(_lines(view, outcome, seat, names)) for seat in range(game.rules.players)]
    return ScoreExplanation(headline, seats, list(_closing(game, outcome, names)))


def _lines(view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
    hand, score = outcome.hands[seat], outcome.scores[seat]
    if outcome.ending in _UNSCORED:
        return
    if hand.laid_off:
        yield names.does(seat, f"lay off {' '.join(hand.laid_off)}")
    yield f"{'Deadwood' if view.rules.family == 'knocking' else 'Left in hand'}: {_added_up(view.rules, hand)}."
    if view.contract:
        down = view.details["points_down"][seat]
        yield names.does(seat, f"score {down} on the table − {hand.deadwood} in hand = {points(score)}")
    elif seat in outcome.winners:
        yield names.does(seat, f"collect {points(score)}" + ", an even share" * (len(outcome.winners) > 1))
    else:
        yield names.does(seat, f"pay {_payment(outcome, seat)}")


def _added_up(rules: Rules, hand: Arrangement) -> str:
    counts = Counter(sorted(arrange(rules, card).deadwood for card in hand.unmelded))
    terms = [f"{many} × {value}" if many > 2 else " + ".join([str(value)] * many) for value, many in counts.items()]
    return f"{' + '.join(terms)} = " * (len(hand.unmelded) > 1) + str(hand.deadwood)


def _payment(outcome: Outcome, seat: int) -> str:
    """The difference from the winner's count, and whatever was paid beyond that, which is the ending's bonus."""
    held, least, paid = outcome.hands[seat].deadwood, outcome.hands[outcome.winners[0]].deadwood, -outcome.scores[seat]
    sum_ = f"{held} − {least}" if least else str(held)
    if bonus := paid - (held - least):
        sum_ += f" + {points(bonus)} {outcome.ending} bonus"
    return f"{sum_} = {points(paid)}" if least or bonus else sum_


def _closing(game: Game, outcome: Outcome, names: Names) -> Iterator[str]:
    def each(values: tuple[float, ...]) -> str:
        return ", ".join(f"{name} {points(value)}" for name, value in zip(names, values, strict=True))

    rules = game.rules
    if rules.stake != 1:
        yield f"Money, at {rules.stake:g} a point: {each(outcome.money)}."
    if outcome.kitty and rules.players > 2:
        yield f"The kitty, less the 1 put in: {each(outcome.kitty)}."
    if not game._setup.match:
        return
    bonuses = ", with the box and game bonuses" if game.winners and (rules.box_bonus or rules.game_bonus) else ""
    yield f"Totals{bonuses}: {each(game.totals)}."
    if len(game.winners) == 1:
        yield names.does(game.winners[0], "win the match")
    elif game.winners:
        yield f"{listed(names[seat] for seat in game.winners)} share the match."
