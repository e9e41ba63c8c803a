"""`simulate`: one table, played to its end."""

from functools import cached_property
from typing import Any

from rummy_experiments._options.models import SimulateOptions
from rummy_experiments._simulation.planning.schedule import Table, plan
from rummy_experiments._simulation.playing.chunks import compiled_policies
from rummy_experiments._simulation.playing.second_core import compiling_alongside
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.run import Run
from rummy_experiments._simulation.runner import running
from rummy_experiments._simulation.storing.store import FolderStore, scratch_store
from rummy_experiments._workers.pool import worker_count

PLOT = "summary.png"


class Simulation(SimulateOptions, Run):
    """Its manifest holds its table's schedule, which is planned from every option that decides the rows."""

    returns = Result

    @cached_property
    def table(self) -> Table:
        options: dict[str, Any] = self.deciding() | {"game": self.played}
        del options["rules"]
        return plan(**options)

    def check(self) -> None:
        self.table  # noqa: B018

    def run(self) -> Result:
        table, played = self.table, self.table.schedule.setup.rules
        with compiling_alongside(played, worker_count(self.workers)):
            compiled_policies(table)  # a policy that does not compile is refused before the folder is claimed
            with running(table.schedule, played, self) as runner:
                store = FolderStore(runner.folder) if runner.folder else scratch_store(table.schedule)
                [result] = runner.results([table], [store])
                if runner.folder:
                    result.plot(runner.folder / PLOT)
        return result


simulate = Simulation.function()
