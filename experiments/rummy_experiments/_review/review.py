"""`review`: choosing the hands and the seats, and judging them."""

import math
import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from rummy_agents._core.seating import PERSON
from rummy_agents._registry.make import AgentLike
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, quoted, unknown
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import continues
from rummy_env._rules.options import Rules
from rummy_experiments._luck.meter import make_meter, recorded_luck
from rummy_experiments._options.models import MAX_GAMES
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.sources import checked_hands, chosen_numbers, led_up_to, opened_all, size_of
from rummy_experiments._play.transcript_lines import ME
from rummy_experiments._review.findings import Review, review_of
from rummy_experiments._review.judging import PER_CENT, POINTS, Verdict, judged
from rummy_experiments._simulation.planning.schedule import AgentsLike
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import progress_bar

HANDS_OF_A_RUN = 500

Source: TypeAlias = Record | Game | Result | str | os.PathLike[str]


class Part(NamedTuple):
    """Some hands of one file or table."""

    file: str
    source: Record | Result
    numbers: range


def review(
    source: Source | Sequence[Source],
    *,
    player: str | None = None,
    hand: int | None = None,
    hands: int | None = None,
    seats: Sequence[int] | None = None,
    judge: AgentLike | None = None,
    agents: AgentsLike | None = None,
    progress: bool | None = None,
) -> Review:
    """Judge each move from what its seat could see, and measure each player's luck.

    Args:
        source: a `Record`, a `Game` or a simulation's `Result`; the path of a record, a typed game, a folder of those,
            or any run's folder; or a list of any of them, oldest first. A folder's files go by name.
        player: only the moves of the player of this name. A person is `me`.
        hand: only this hand, from 0.
        hands: only so many hands, an equal share of each file or table; by default, all of a record and 500 of a run.
            They are the first hands, but a run's tables each give other deals.
        seats: only the moves of these seats.
        judge: a second opinion, as the `agent` of `advise`.
        agents: a run's own bots, needed only for a folder of a release that did not store every hand's moves.
        progress: whether to draw a progress bar; by default, only on a terminal.

    Returns:
        Findings with the tables `moves`, `hands`, `players`, `worst`, `kinds` and `trend`. A `loss` is in its player's
        `unit`: points or, in matches, per cent of the chance of winning.
    """
    if hand is not None and hands is not None:
        raise RummyError("give one hand or a number of hands, and not both")
    sources = _opened(source)
    if player is not None:
        player = _known_as(player, [name for each in sources.values() for name in _names_in(each)])
    parts = parts_of(sources, player, hand, hands)
    return reviewed(parts, Judge(judge), player, seats, agents, progress)


def _opened(source: Source | Sequence[Source]) -> dict[str, Record | Result]:
    given = source if isinstance(source, list | tuple) and source else [source]
    sources: dict[str, Record | Result] = {}
    for number, each in enumerate(given):
        if isinstance(each, str | os.PathLike):
            sources |= opened_all(Path(each).expanduser())
        elif isinstance(each, Record | Result | Game):
            sources[f"source {number}"] = each.record() if isinstance(each, Game) else each
        else:
            raise RummyError(f"review needs a record, a game, a result, or a path to one, not {quoted(each)}")
    return sources


def _seat_names(hand: HandRecord) -> Sequence[str]:
    return hand.agents or [f"seat {seat}" for seat in range(len(hand.deal.hands))]


def _names_in(source: Record | Result) -> list[str]:
    if isinstance(source, Result):
        return source._names
    return list(dict.fromkeys(_seat_names(hand)[seat] for hand in source.hands for seat in hand.known_seats))


def _known_as(typed: str, names: Sequence[str]) -> str:
    spellings = dict.fromkeys(ME if PERSON in names else (), PERSON) | {name.lower(): name for name in names}
    if not (name := typed if typed in names else spellings.get(str(typed).strip().lower())):
        choices = dict.fromkeys(ME[0] if name == PERSON else name for name in names)
        raise RummyError(unknown("player", typed, choices).replace("unknown player", "no moves can be judged for", 1))
    return name


def parts_of(
    sources: dict[str, Record | Result], player: str | None, hand: int | None, hands: int | None
) -> list[Part]:
    """The hands to review, of each source in which the player has a seat."""
    sources = {file: source for file, source in sources.items() if player in (None, *_names_in(source))}
    if hand is not None and len(sources) > 1:
        raise RummyError(f"a hand's number needs one file or table, such as {next(iter(sources))}")
    if hands is None:
        runs = sum(isinstance(source, Result) for source in sources.values())
        most = {Record: MAX_GAMES, Result: math.ceil(HANDS_OF_A_RUN / max(runs, 1))}
    else:
        most = dict.fromkeys((Record, Result), math.ceil(whole_number("hands", hands, 1, MAX_GAMES) / len(sources)))
    parts, skipped = [], 0
    for file, source in sources.items():
        numbers, first = chosen_numbers(source, hand), 0
        share = min(most[Record if isinstance(source, Record) else Result], len(numbers))
        if isinstance(source, Result):  # a run's tables have the same deals, so each goes on where the last stopped
            first, skipped = min(skipped % len(numbers), len(numbers) - share), skipped + share
        parts.append(Part(file, source, numbers[first : first + share]))
    return parts


def reviewed(
    parts: Sequence[Part],
    judge: Judge,
    player: str | None = None,
    seats: Sequence[int] | None = None,
    agents: AgentsLike | None = None,
    progress: bool | None = False,
) -> Review:
    moves: list[tuple[Any, ...]] = []
    results: list[tuple[Any, ...]] = []
    scales: dict[tuple[Rules, str], None] = {}
    count, meter_for = sum(len(part.numbers) for part in parts), cache(make_meter)
    with progress_bar(count, "hands", count > 1 and progress) as advance:
        for file, source, numbers in parts:
            earlier = led_up_to(source, numbers.start, agents).hands[:-1]
            before, game = (earlier[-1], Record(earlier).replay()) if earlier else (None, None)
            for number, hand in zip(numbers, checked_hands(source, numbers, agents), strict=True):
                names = _seat_names(hand)
                wanted = [seat for seat in _checked_seats(seats, hand) if player in (None, names[seat])]
                if isinstance(source, Record):  # in a run, copies of an agent change seats, and count as one
                    names = [name + f" (seat {seat})" * (names.count(name) > 1) for seat, name in enumerate(names)]
                goes_on = before and game and continues(game, before, hand)
                before, (verdicts, game) = hand, judged(hand, judge, wanted, game if goes_on else None)
                moves += [(file, number, *verdict) for verdict in verdicts]
                unit = PER_CENT if hand.match and not any(math.isnan(it.win_chance) for it in verdicts) else POINTS
                scores = luck = [math.nan] * len(names)
                if hand.scores:  # luck would tell of cards that are still hidden
                    scores = list(hand.scores)
                    luck = luck if hand.has_hidden_cards else recorded_luck(game, meter_for(game.rules)).tolist()
                deal = hash(hand.deal)
                results += [(file, number, seat, names[seat], unit, scores[seat], luck[seat], deal) for seat in wanted]
                scales[game.rules, unit] = None
                advance(1)
    if not results:
        raise RummyError("there is nothing to review: that player is not in those hands and seats")
    return review_of(
        pd.DataFrame(moves, columns=["file", "hand", *Verdict._fields]),
        pd.DataFrame(results, columns=["file", "hand", "seat", "player", "unit", "score", "luck", "deal"]),
        list(scales),
        judge.agent.name,
        available=sum(size_of(part.source) for part in parts),
        are_tables=all(isinstance(part.source, Result) for part in parts),
    )


def _checked_seats(seats: Sequence[int] | None, hand: HandRecord) -> Sequence[int]:
    if seats is None:
        return hand.known_seats
    if isinstance(seats, str) or not isinstance(seats, Iterable) or not len(seats):
        raise RummyError(f"seats must be a list of seats, such as [0], not {quoted(seats)}")
    wanted = sorted({whole_number("seat", seat, 0, len(hand.deal.hands) - 1) for seat in seats})
    for seat in {*wanted} - {*hand.known_seats}:
        raise RummyError(f"seat {seat}'s cards are hidden, so its moves cannot be judged")
    return wanted
