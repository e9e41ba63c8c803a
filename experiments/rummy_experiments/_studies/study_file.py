"""`run`: a study from its TOML file."""

import os
import tomllib
from contextlib import chdir
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool

from rummy_env._base.errors import RummyError, quoted, unknown
from rummy_experiments._simulation.planning.schedule import OnIllegal, check_size, plan
from rummy_experiments._simulation.simulate import simulate
from rummy_experiments._studies.kinds import KINDS
from rummy_experiments._studies.study import (
    Agents,
    Count,
    Spelling,
    Study,
    StudyError,
    Totals,
    Whole,
    blaming,
    spelled_plainly,
)

FORMAT = 1  # also that of a file that names none
MAX_BYTES = 2**20


class Simulation(Study):
    """`simulate`'s arguments as keys. It keeps its own kind of folder, and returns a `Result`."""

    kind = "simulate"

    agents: Agents
    hands: Count | None = None
    matches: Count | None = None
    records: Annotated[Whole, Field(ge=0)] | Literal["all"] = 0
    luck: StrictBool = False
    on_illegal: Annotated[OnIllegal, Spelling] | None = None
    totals: Totals | None = None

    def check(self) -> None:
        with blaming("hands"):
            check_size(self.hands, self.matches)
        with blaming("agents"):
            plan(self.played, self.agents, hands=1)
        with blaming("totals"):
            plan(self.played, self.agents, hands=self.hands, matches=self.matches, totals=self.totals)

    def run(self, **where: Any) -> Any:
        counts: dict[str, Any] = {"hands": self.hands, "matches": self.matches, "records": self.records}
        terms: dict[str, Any] = {"luck": self.luck, "on_illegal": self.on_illegal, "totals": self.totals}
        return simulate(self.played, self.agents, seed=self.seed, **terms, **counts, **where)


def _keys_in(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise StudyError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise StudyError(f"a study file is limited to {MAX_BYTES // 2**20} MB")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise StudyError("it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise StudyError(f"it is not valid TOML: {error}") from None


def _study_class(kind: Any) -> type[Study]:
    kinds = [*KINDS, Simulation.kind]
    if kind is None:
        raise StudyError(f"kind: field required; the choices are {', '.join(kinds)}")
    if (name := spelled_plainly(kind)) not in kinds:
        raise StudyError(f"kind: {unknown('kind', kind, kinds)}")
    return KINDS[name].find(KINDS[name].study) if name in KINDS else Simulation


def read_study(file: str | os.PathLike[str], /, **changes: Any) -> Study:
    """The study in a file, checked. The files that it names are found from its own folder."""
    path = Path(file).expanduser()
    try:
        keys = _keys_in(path)
        if str(found := keys.pop("format_version", FORMAT)) != str(FORMAT):
            raise StudyError(f"format_version: it is {quoted(found)}, and this release reads format {FORMAT}")
        if isinstance(keys.get("rules"), dict) and isinstance(changes.get("rules"), dict):
            changes["rules"] = keys["rules"] | changes["rules"]
        keys |= changes
        with chdir(path.parent):
            return _study_class(keys.pop("kind", None)).of(**keys)
    except RummyError as error:
        raise StudyError(f"{path}: {error}") from error.__cause__


def run(
    study: str | os.PathLike[str],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
    **changes: Any,
) -> Any:
    """Play a study file, and return what the function of its `kind` would. It runs the agents that the file names.

    Args:
        changes: keys to use in place of the file's, as in `hands=100`.

    The other arguments are those of `simulate`.
    """
    return read_study(study, **changes).run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
