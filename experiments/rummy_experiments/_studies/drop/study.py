"""The dropping study's keys, and the playing of it."""

import os
from contextlib import closing
from typing import Annotated

import pandas as pd
from pydantic import Field

from rummy_agents._registry.make import AgentLike, make
from rummy_env._rules.options import GameLike
from rummy_experiments._games.indian.stopping import read_cell
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import with_interval
from rummy_experiments._studies.drop.findings import DropFindings
from rummy_experiments._studies.stopping.induction import estimate, solve_backward
from rummy_experiments._studies.stopping.positions import Waiting
from rummy_experiments._studies.study import AnAgent, Study, StudyError, Whole

MAX_HANDS = 2_000_000
_CHART_COLUMNS = ("turn", "cell", "positions", "drop_score", "play_score", "gain", "gain_low", "gain_high")


class DropStudy(Study):
    kind = "drop-study"

    base: AnAgent = Field(default_factory=lambda: make("champion"))
    opponent: AnAgent | None = None
    hands: Annotated[Whole, Field(ge=1, le=MAX_HANDS)] = 40_000

    def check(self) -> None:
        if not self.played.spec.has("first_drop"):
            raise StudyError(f"game: nobody drops in {self.game}; the study is for Indian Rummy")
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


def drop_study(
    game: GameLike = "indian",
    *,
    base: AgentLike | None = None,
    opponent: AgentLike | None = None,
    hands: int | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> DropFindings:
    """Chart dropping against playing on in Indian Rummy, by the turn and by how the hand stands.

    Args:
        base: the agent that plays the cards, and whose own drops are overruled; by default, `champion`.
        opponent: the agent in every other seat, which drops as it likes; by default, the base.
        hands: how many are played; by default, 40,000.

    The other arguments are those of `simulate`.
    """
    study = DropStudy.of(game=game, players=players, seed=seed, base=base, opponent=opponent, hands=hands)
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
