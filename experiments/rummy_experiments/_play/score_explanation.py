"""The end of a hand, explained line by line. The engine has scored it; this only says where each figure came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rummy_env._game.game import Game
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Outcome
from rummy_experiments._family.narration import Names, by_name, listed
from rummy_experiments._family.presenter import Presenter, presenter_of


@dataclass(frozen=True)
class SeatScore:
    hand: Arrangement
    score: float
    won: bool
    lines: list[str]  # where the score came from
    absence: str  # why there are no cards to show, if there are none


@dataclass(frozen=True)
class ScoreExplanation:
    headline: str
    seats: list[SeatScore]
    closing: list[str]


def explain_score(game: Game, names: Names) -> ScoreExplanation:
    """For a game whose hand has just ended."""
    outcome, view, presenter = game.outcomes[-1], game.view(0), presenter_of(game.rules)
    seats = []
    for seat, (hand, score) in enumerate(zip(outcome.hands, outcome.scores, strict=True)):
        lines = presenter.score_lines(view, outcome, seat, names) if outcome.ending not in Presenter.endings else ()
        absence = presenter.absence(view, seat) if hand.dropped else ""
        seats.append(SeatScore(presenter.in_order(hand, view), score, seat in outcome.winners, list(lines), absence))
    told = presenter.endings[outcome.ending].told
    headline = told if isinstance(told, str) else names.does(outcome.knocker or 0, *told)
    return ScoreExplanation(headline, seats, list(_closing(game, outcome, names)))


def score_sheet(game: Game) -> list[tuple[str, list[float]]]:
    """Rows that add up to a match's totals: what each finished hand added to them, and then any bonuses."""
    rules, live, seats = game.rules, game._live, slice(game.rules.players)
    won = live["hands_won"][seats]
    is_shutout = rules.shutout_doubles and won @ live["match_wins"][seats] == won.sum()
    bonuses = {
        "Box bonus": rules.box_bonus * won,
        "Game bonus": rules.game_bonus * live["match_wins"][seats],
        "Shutout": rules.game_bonus * live["match_wins"][seats] * is_shutout,
    }
    bonuses = {name: values for name, values in bonuses.items() if live["match_over"] and values.any()}
    before = [np.array(hand.position.totals) for hand in game._hands if hand.position and hand.outcome]
    totals = [*before, np.array(game.totals) - sum(bonuses.values())]
    hands = {str(number): after - start for number, (start, after) in enumerate(pairwise(totals), start=1)}
    return [(name, values.tolist()) for name, values in (hands | bonuses).items()] if before else []


def _reached(totals: tuple[float, ...], rules: Rules) -> bool:
    """Whether a total has reached the match's target."""
    return bool(rules.target and (-min(totals) if rules.scoring == "penalty" else max(totals)) >= rules.target)


def _closing(game: Game, outcome: Outcome, names: Names) -> Iterator[str]:
    rules = game.rules
    if rules.stake != 1:
        yield f"Money, at {rules.stake:g} a point — {by_name(names, outcome.money)}."
    if outcome.kitty and rules.players > 2:
        yield f"The kitty, less the 1 put in — {by_name(names, outcome.kitty)}."
    if not game._setup.match:
        return
    bonuses = ", with the box and game bonuses" if game.winners and (rules.box_bonus or rules.game_bonus) else ""
    yield f"Totals{bonuses} — {by_name(names, game.totals)}."
    for seat, (total, score) in enumerate(zip(game.totals, outcome.scores, strict=True)):
        if rules.pool and score and -total >= rules.pool:
            yield names.does(seat, "are out of the match")
    if not game.winners and _reached(game.totals, rules):
        yield "The lead is shared, so the match goes on."
    if len(game.winners) == 1:
        yield names.does(game.winners[0], "win the match")
    elif game.winners:
        yield f"{listed(names[seat] for seat in game.winners)} share the match."
