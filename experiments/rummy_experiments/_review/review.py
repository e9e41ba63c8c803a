"""`review`: a verdict on each move, and each player's errors and luck."""

import math
import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._rules.options import Rules, rules
from rummy_experiments._luck.meter import make_meter, recorded_luck
from rummy_experiments._options.models import MAX_GAMES
from rummy_experiments._play.sources import checked_hands, chosen_numbers, opened, size_of
from rummy_experiments._review.findings import Review, review_of
from rummy_experiments._review.judging import Verdict, judge_for, judged
from rummy_experiments._simulation.planning.schedule import AgentsLike
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import progress_bar

HANDS_OF_A_RUN = 500


def review(
    source: Record | Game | Result | str | os.PathLike[str],
    *,
    hand: int | None = None,
    hands: int | None = None,
    seats: Sequence[int] | None = None,
    judge: AgentLike | None = None,
    agents: AgentsLike | None = None,
    progress: bool | None = None,
) -> Review:
    """Judge each move from what its seat could see, and measure each player's luck.

    Args:
        source: a `Record`, a `Game`, a simulation's `Result`, or the path of a record or a result folder.
        hand: only this hand, from 0.
        hands: only the first so many hands; by default, all of a record and 500 of a run.
        seats: only the moves of these seats.
        judge: the agent that values the moves; by default, `champion`.
        agents: a run's own bots, needed only for a folder of a release that did not store every hand's moves.
        progress: whether to draw a progress bar; by default, only on a terminal.

    Returns:
        Findings with the tables `moves`, `hands`, `players`, `worst` and `kinds`.
    """
    if isinstance(source, str | os.PathLike):
        source = opened(Path(source).expanduser())
    elif isinstance(source, Game):
        source = source.record()
    elif not isinstance(source, Record | Result):
        raise RummyError(f"review needs a record, a game, a result, or a path to one, not {quoted(source)}")
    if hand is not None and hands is not None:
        raise RummyError("give one hand or a number of hands, and not both")
    usual = None if isinstance(source, Record) else HANDS_OF_A_RUN
    numbers = chosen_numbers(source, hand)[: usual if hands is None else whole_number("hands", hands, 1, MAX_GAMES)]
    chosen, judges, meter_for = None if judge is None else make(judge), {}, cache(make_meter)
    moves: list[tuple[Any, ...]] = []
    results: list[tuple[Any, ...]] = []
    with progress_bar(len(numbers), "hands", len(numbers) > 1 and progress) as advance:
        for number, recorded in zip(numbers, checked_hands(source, numbers, agents), strict=True):
            played = rules(recorded.game, **recorded.rules)
            if played not in judges:
                judges[played] = judge_for(played, chosen)
            wanted = _checked_seats(seats, played)
            verdicts, game = judged(recorded, judges[played], wanted)
            moves += [(number, *verdict) for verdict in verdicts]
            unknown = [math.nan] * played.players  # luck would tell of the cards that are still hidden
            luck = recorded_luck(game, meter_for(played)) if recorded.scores else unknown
            scores, names = (
                recorded.scores or unknown,
                recorded.agents or [f"seat {seat}" for seat in range(played.players)],
            )
            results += [(number, seat, names[seat], scores[seat], luck[seat], hash(recorded.deal)) for seat in wanted]
            advance(1)
    return review_of(
        pd.DataFrame(moves, columns=["hand", *Verdict._fields]),
        pd.DataFrame(results, columns=["hand", "seat", "player", "score", "luck", "deal"]),
        {played: agent.name for played, agent in judges.items()},
        size_of(source),
    )


def _checked_seats(seats: Sequence[int] | None, played: Rules) -> list[int]:
    if seats is None:
        return list(range(played.players))
    if isinstance(seats, str) or not isinstance(seats, Iterable) or not len(seats):
        raise RummyError(f"seats must be a list of seats, such as [0], not {quoted(seats)}")
    return sorted({whole_number("seat", seat, 0, played.players - 1) for seat in seats})
