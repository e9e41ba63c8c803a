"""The dropping study's keys, and the playing of it."""

from contextlib import closing

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._games.indian.stopping import read_cell
from rummy_experiments._options.models import DropStudyOptions
from rummy_experiments._simulation.planning.schedule import plan
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.drop.findings import DropFindings
from rummy_experiments._studies.stopping.induction import means_of, solve_backward
from rummy_experiments._studies.stopping.positions import Waiting
from rummy_experiments._studies.study import Study

_HANDS_TO_REPLAY = 200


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
            cells, _, never, by_the_chart = solve_backward(pd.concat(frames), rules.players)
        chart = pd.concat([cells.pop("turn"), pd.DataFrame(read_cell(cells.pop("cell"))), cells], axis=1)
        chart = chart.rename(columns={"stop_score": "drop_score"})
        worth = means_of(never=never, by_the_chart=by_the_chart, gain=by_the_chart - never)
        if runner.folder:  # the first deals as the base really plays them, drops and all
            hands = min(self.hands, _HANDS_TO_REPLAY)
            runner.tables([plan(rules, [self.base, opponent], hands=hands, players=rules.players, seed=self.seed)])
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
