"""`simulate`: one table, played to its end."""

import os
from typing import Any

from rummy_env._game.totals import TotalsLike
from rummy_env._rules.options import GameLike
from rummy_experiments._simulation.planning.schedule import AgentsLike, OnIllegal, Records, plan
from rummy_experiments._simulation.playing.chunks import compiled_policies
from rummy_experiments._simulation.playing.second_core import compiling_alongside
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import running
from rummy_experiments._simulation.storing.store import FolderStore, scratch_store
from rummy_experiments._workers.pool import worker_count

PLOT = "summary.png"


def simulate(
    game: GameLike,
    agents: AgentsLike,
    *,
    hands: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    totals: TotalsLike | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    records: Records = 0,
    luck: bool = False,
    on_illegal: OnIllegal | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> Result:
    """Play agents against each other, each in every seat over the same deals.

    Args:
        agents: a list of whatever `rummy_agents.make` takes, or a dict from labels to them. At a larger table, two
            agents mean one of the first against copies of the second.
        hands, matches: how many to play, rounded up to whole cycles of seats. Give one of the two.
        totals: the score at which every match starts: each agent's points, in the order given.
        workers: by default, every core. The result does not depend on it.
        cluster: the address of a Dask scheduler, whose workers then do the playing.
        out: a folder to keep the result in. A run that was interrupted there goes on from where it stopped.
        records: how many of the first hands, or matches, to store as records; or `"all"`.
        luck: whether to add `adjusted_score` to the summary: points a hand, less the luck of the deal and the draws.
        on_illegal: what follows an illegal move. `stop` raises, and is the default but for `llm`; `forfeit` loses the
            hand, and any match; `retry` asks again up to three times, and then does as `random`: plays a legal move.
        progress: whether to draw a progress bar; by default, only on a terminal.
        verify: whether to play a few of the hands in `out` again before reusing them, and refuse if any differs.

    Raises:
        AgentError: if an agent raises or moves illegally. It has the agent's name and a `record` of the hand.
    """
    terms: dict[str, Any] = {"players": players, "seed": seed, "records": records, "luck": luck, "totals": totals}
    table = plan(game, agents, hands=hands, matches=matches, on_illegal=on_illegal, **terms)
    played = table.schedule.setup.rules
    with compiling_alongside(played, worker_count(workers)):
        compiled_policies(table)  # a policy that does not compile is refused before the folder is claimed
        with running("simulate", table.schedule, played, out, workers, cluster, progress, verify) as runner:
            store = FolderStore(runner.folder) if runner.folder else scratch_store(table.schedule)
            [result] = runner.results([table], [store])
            if runner.folder:
                result.plot(runner.folder / PLOT)
    return result
