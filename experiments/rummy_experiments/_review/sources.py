"""The hands to review: those of a record, a game, or a run."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_experiments._simulation.planning.schedule import MAX_GAMES, AgentsLike, made_agents
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import tables_in
from rummy_experiments._simulation.storing.migration import AgentsNeeded
from rummy_experiments._simulation.storing.stored import stored_result, stored_schedule

Source: TypeAlias = Record | Game | Result | str | os.PathLike[str]

HANDS_OF_A_RUN = 500


def opened(source: Source) -> Record | Result:
    if isinstance(source, Record | Result):
        return source
    if isinstance(source, Game):
        return source.record()
    if not isinstance(source, str | os.PathLike):
        raise RummyError(f"review needs a record, a game, a result, or a path to one, not {quoted(source)}")
    if not (path := Path(source).expanduser()).is_dir():
        return Record.load(path)
    if (table := tables_in(path)[0]) != path:
        raise RummyError(f"{path} is a study: name one of its tables, such as {table}")
    return stored_result(stored_schedule(path), path)


def size_of(source: Record | Result) -> int:
    return len(source) if isinstance(source, Record) else source._tally.hands


def chosen_numbers(source: Record | Result, hand: int | None, hands: int | None) -> range:
    if not size_of(source):
        raise RummyError("the record holds no hands")
    if hand is not None:
        if hands is not None:
            raise RummyError("give one hand or a number of hands, and not both")
        return range(first := whole_number("hand", hand, 0, size_of(source) - 1), first + 1)
    most = MAX_GAMES if isinstance(source, Record) else HANDS_OF_A_RUN
    return range(min(size_of(source), most if hands is None else whole_number("hands", hands, 1, MAX_GAMES)))


def checked_hands(
    source: Record | Result, numbers: range, agents: AgentsLike | None, all_needed: bool
) -> Iterator[HandRecord]:
    """Unless `all_needed`, a run whose agents cannot be rebuilt gives just the hands that it has records of."""
    if isinstance(source, Record):
        if agents is not None:
            raise RummyError("agents are for a run whose hands must be played again, and a record needs none")
        if numbers.start:
            source.replay(numbers.start)  # checks the hands of its match that lead up to it
        deque(replayed(source, numbers.start, numbers.stop), maxlen=0)
        yield from source.hands[numbers.start : numbers.stop]
        return
    made = None if agents is None else made_agents(agents)
    for number in numbers:
        try:
            yield source.record(number, made).hands[0]
        except AgentsNeeded:
            if all_needed or not number:
                advice = "give the run's agents with --agent, or run it with --records N"
                raise AgentsNeeded(
                    f"hand {number} has no stored record, and its agents are not shipped: {advice}"
                ) from None
            return
