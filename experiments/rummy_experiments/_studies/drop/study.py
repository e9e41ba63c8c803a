"""The dropping study's keys, and the playing of it."""

from contextlib import closing

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._games.indian.stopping import read_cell
from rummy_experiments._options.models import DropStudyOptions
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import with_interval
from rummy_experiments._studies.drop.findings import DropFindings
from rummy_experiments._studies.stopping.induction import estimate, solve_backward
from rummy_experiments._studies.stopping.positions import Waiting
from rummy_experiments._studies.study import Study

_CHART_COLUMNS = ("turn", "cell", "positions", "drop_score", "play_score", "gain", "gain_low", "gain_high")


class DropStudy(DropStudyOptions, Study):
    returns = DropFindings

    def check(self) -> None:
        if not self.played.spec.has("first_drop"):
            raise RummyError(f"game: nobody drops in {self.played.name}; the study is for Indian Rummy")
        self.check_agents("base", self.base)
        self.check_agents("opponent", self.opponent or self.base)

    def play(self, runner: Runner) -> DropFindings:
        rules, opponent = self.played, self.opponent or self.base
        jobs = Waiting(rules, (self.base, opponent), self.seed).jobs(self.hands)
        with closing(runner.frames(jobs, "positions")) as frames:
            solved = solve_backward(pd.concat(frames), rules.players)
        cells = pd.DataFrame(solved.chart, columns=list(_CHART_COLUMNS))
        chart = pd.concat([cells["turn"], pd.DataFrame(read_cell(cells["cell"])), cells.iloc[:, 2:]], axis=1)
        scores = {"never": solved.never, "by_the_chart": solved.by_the_chart}
        scores["gain"] = solved.by_the_chart - solved.never
        worth = {key: end for name, each in scores.items() for key, end in with_interval(name, estimate(each)).items()}
        variant = f" under {rules._title()}" if rules._house_rules else ""
        title = (
            f"When to drop in Indian Rummy{variant}, {rules.players} players, {self.base.name}'s card play against "
            f"{opponent.name}: {self.hands:,} hands"
        )
        costs = {"first_drop": rules.first_drop, "middle_drop": rules.middle_drop}
        findings = DropFindings(title, {"chart": chart, "scores": pd.DataFrame([worth])}, facts=costs)
        findings.notes = findings._sentences()
        return findings


drop_study = DropStudy.function()
