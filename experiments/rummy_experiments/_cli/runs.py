"""A command for each kind of run, and `rummy run` for a study file."""

from functools import partial
from typing import TYPE_CHECKING, Any

from rummy_experiments._cli._app import MEASURE, TRAIN
from rummy_experiments._cli._model_commands import add_command
from rummy_experiments._options import models

if TYPE_CHECKING:
    from rummy_experiments._simulation.run import Run


def _play(kind: str, given: dict[str, Any], as_json: bool) -> None:
    from rummy_experiments._simulation.run import run_class

    if kind == "train":  # its ratings are worth having in a log file too
        given.setdefault("progress", not as_json)
    _print_run(run_class(kind).of(**given), as_json)


def _print_run(run: "Run", as_json: bool) -> None:
    from rummy_env import RummyError
    from rummy_experiments._cli import _output

    if getattr(run, "records", 0) and run.out is None:
        raise RummyError("--records needs --out, a folder to keep them in")
    printers: dict[str, Any] = {"simulate": _output.print_simulation, "dataset": _output.print_dataset}
    printers |= dict.fromkeys(("train", "exploit"), _output.print_training)
    printers.get(run.kind, _output.print_findings)(run.run(), run.out, as_json)


def _play_file(given: dict[str, Any], as_json: bool) -> None:
    from rummy_experiments._studies.study_file import read_study

    _print_run(read_study(given.pop("study"), **given), as_json)


for _group, _models in {MEASURE: models.STUDY_FILE_KINDS, TRAIN: models.TRAINING_KINDS}.items():
    for _model in _models:
        add_command(_model.kind, _group, _model, partial(_play, _model.kind))
add_command("run", MEASURE, models.StudyFileOptions, _play_file)
