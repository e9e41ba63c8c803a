"""`run`: a study from its TOML file, whose keys are the options that decide a run's rows."""

import os
from contextlib import chdir
from pathlib import Path
from typing import Any

from rummy_env._base.errors import RummyError, quoted, unknown
from rummy_env._base.files import read_toml
from rummy_experiments._options.models import STUDY_FILE_KINDS
from rummy_experiments._options.option import declared, spelled_plainly
from rummy_experiments._simulation.planning.rule_flags import typed_settings
from rummy_experiments._simulation.run import Run, blaming, run_class

FORMAT = 1  # also that of a file that names none


def _class_for(kind: Any) -> type[Run]:
    kinds = [model.kind for model in STUDY_FILE_KINDS]
    if kind is None:
        raise RummyError(f"kind: field required; the choices are {', '.join(kinds)}")
    if spelled_plainly(kind) not in kinds:
        raise RummyError(f"kind: {unknown('kind', kind, kinds)}")
    return run_class(spelled_plainly(kind))


def read_study(file: str | os.PathLike[str], /, **changes: Any) -> Run:
    """The run that a file describes, checked. The files that it names are found from its own folder."""
    path = Path(file).expanduser()
    with blaming(str(path)):
        keys = read_toml(path)
        if str(found := keys.pop("format_version", FORMAT)) != str(FORMAT):
            raise RummyError(f"format_version: it is {quoted(found)}, and this release reads format {FORMAT}")
        model = _class_for(changes.pop("kind", keys.pop("kind", None)))
        for name in (name for name, each in declared(model).items() if name in keys and not each.option.decides):
            raise RummyError(f"{name}: a study file says only what is played, so give --{name} to `rummy run`")
        with blaming("rules"):
            rules = typed_settings(keys.pop("rules", None)) | typed_settings(changes.pop("rules", None))
        if changes.get("players") is not None:
            rules.pop("players", None)
        with chdir(path.parent):
            return model.of(**keys | changes, rules=rules)


def run(study: str | os.PathLike[str], **changes: Any) -> Any:
    """Play a study file, and return what the function of its `kind` would. It runs the agents that the file names.

    Args:
        changes: any arguments of that function, such as `out` or `workers`. They take the place of the file's keys,
            as in `hands=100`.
    """
    return read_study(study, **changes).run()
