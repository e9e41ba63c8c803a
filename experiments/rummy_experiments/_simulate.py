"""Running tables to their end, and `simulate`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from rummy_env._rules import GameLike
from rummy_experiments._chunks import ChunkPlayer, programs
from rummy_experiments._folder import claimed
from rummy_experiments._result import Result
from rummy_experiments._schedule import AgentsLike, Records, Table, plan
from rummy_experiments._store import FolderStore, Store, scratch_store
from rummy_experiments._workers import played_in_order, worker_count

PLOT = "summary.png"


@contextmanager
def progress_bar(total: int, unit: str, shown: bool | None) -> Iterator[Callable[[int], None]]:
    """A function that advances a bar on standard error, which by default is drawn only on a terminal."""
    if not (sys.stderr.isatty() if shown is None else shown):
        yield lambda steps: None
        return
    columns = BarColumn(), TextColumn(f"{{task.completed:,}} of {total:,} {unit}"), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda steps: bar.advance(task, steps)


def run_tables(tables: Sequence[tuple[Table, Store]], workers: int, progress: bool | None) -> list[Result]:
    """Play whichever chunks the stores lack, and count them all in order."""
    missing = (
        ChunkPlayer(table, number)
        for table, store in tables
        for number in range(table.schedule.chunks)
        if number not in store
    )
    results = []
    total, unit = (
        sum(table.schedule.games for table, _ in tables),
        "matches" if tables[0][0].schedule.match else "hands",
    )
    workers = min(workers, sum(table.schedule.chunks for table, _ in tables))
    with progress_bar(total, unit, progress) as advance, closing(played_in_order(missing, workers)) as played:
        for table, store in tables:
            results.append(Result(table.schedule, store, table.agents))
            for number in range(table.schedule.chunks):
                if number in store:
                    chunk = store[number]
                else:
                    store[number] = chunk = next(played)
                results[-1]._add(chunk)
                advance(len(table.schedule.chunk(number)) * table.schedule.players)
    return results


def simulate(
    game: GameLike,
    agents: AgentsLike,
    *,
    hands: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    records: Records = 0,
    progress: bool | None = None,
) -> Result:
    """Play agents against each other, each in every seat over the same deals.

    Args:
        agents: a list of whatever `rummy_agents.make` takes, or a dict from labels to them. At a larger table, two
            agents mean one of the first against copies of the second.
        hands, matches: how many to play, rounded up to whole cycles of seats. Give one of the two.
        workers: by default, every core. The result does not depend on it.
        out: a folder to keep the result in. A run that was interrupted there goes on from where it stopped.
        records: how many of the first hands, or matches, to store as records; or `"all"`.
        progress: whether to draw a progress bar; by default, only on a terminal.

    Raises:
        AgentError: if an agent raises or moves illegally. It has the agent's name and a `record` of the hand.
    """
    table = plan(game, agents, hands=hands, matches=matches, players=players, seed=seed, records=records)
    workers = worker_count(workers)
    programs(table)  # a policy that does not compile is refused before the folder is claimed
    if out is None:
        return run_tables([(table, scratch_store(table.schedule))], workers, progress)[0]
    with claimed(out, "simulate", table.schedule) as folder:
        [result] = run_tables([(table, FolderStore(folder))], workers, progress)
        result.plot(folder / PLOT)
    return result
