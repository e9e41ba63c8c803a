"""The kinds of study. Each is imported only when it is asked for."""

from importlib import import_module
from typing import Any, NamedTuple


class Kind(NamedTuple):
    """A module of this package, and the names in it of the kind's `Study` and `Findings`."""

    module: str
    study: str
    findings: str

    def find(self, name: str) -> Any:
        return getattr(import_module(f"rummy_experiments.{self.module}"), name)


KINDS = {
    "tournament": Kind("_studies.contests.tournaments", "Tournament", "TournamentFindings"),
    "compare": Kind("_studies.contests.comparison", "Comparison", "ComparisonFindings"),
    "stakes": Kind("_studies.contests.stakes", "Stakes", "StakesFindings"),
    "sweep": Kind("_studies.sweep.study", "Sweep", "SweepFindings"),
    "knock-study": Kind("_studies.knock.study", "KnockStudy", "KnockFindings"),
    "drop-study": Kind("_studies.drop.study", "DropStudy", "DropFindings"),
}
TRAINING = Kind("_training.findings", "", "TrainingFindings")  # stored as a study is, but has no study file
