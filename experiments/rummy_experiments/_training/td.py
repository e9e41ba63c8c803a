"""`--algo td`. A step is one hand."""

import operator
import os
from typing import Annotated, Any, NamedTuple, Self

from pydantic import PlainSerializer, PlainValidator, ValidationInfo, model_validator

from rummy_agents._core.family import agent_family
from rummy_agents._registry.make import make
from rummy_agents._td.champion import borrowed
from rummy_agents._td.learner import TdLearner
from rummy_agents._td.network import OBSERVATION_VERSION, ValueNetwork
from rummy_agents._td.settings import Tuning
from rummy_env._base.errors import quoted
from rummy_env._rules.options import Rules
from rummy_experiments._training import learning
from rummy_experiments._workers.pool import worker_count

STEPS = 500_000

_NO_VERSION_1 = "version 1 networks still play, but are no longer trained"


class Start(NamedTuple):
    """The network from which a run goes on. The manifest has its fingerprint, so that a replaced file is noticed."""

    name: str
    fingerprint: str
    network: ValueNetwork


def _start(name: Any, info: ValidationInfo) -> Start:
    if not isinstance(name, str | os.PathLike):
        raise ValueError(f"give champion or a weights file, not {quoted(name)}")
    assert isinstance(info.context, Rules)
    found = None if name == "champion:version=1" else borrowed(info.context, None if name == "champion" else name)
    if not found or not found.network.gives_every_result:
        raise ValueError(f"{_NO_VERSION_1}: start from champion, and name {name} as an opponent")
    return Start(os.fspath(name), found.weights.digest(), found.network)


def _named(start: Start) -> dict[str, str]:
    return {"name": start.name, "fingerprint": start.fingerprint}


class Settings(learning.Settings, Tuning):
    opponents: learning.Pool | None = None
    start: Annotated[Start, PlainValidator(_start), PlainSerializer(_named)] | None = None
    version: int | None = None

    @model_validator(mode="after")
    def _can_be_trained(self) -> Self:
        if self.version not in (None, OBSERVATION_VERSION):
            cause = _NO_VERSION_1 if self.version == 1 else f"there is no version {self.version}"
            raise ValueError(f"{cause}: leave out the setting version")
        widths = self.start.network.value.widths[1:-1] if self.start else ()
        if (
            self.start
            and self.widths
            and (len(self.widths) != len(widths) or any(map(operator.lt, self.widths, widths)))
        ):
            raise ValueError(
                f"{self.start.name} has the widths {list(widths)}, which can only grow: leave out widths, or start"
            )
        return self


def learner(rules: Rules, settings: Settings, seed: int, workers: int | None) -> learning.Learner:
    usual = {make(name): weight for name, weight in agent_family(rules.family).opponents(rules).items()}
    start = settings.start.network if settings.start else None
    return TdLearner(rules, settings, settings.opponents or usual, start, seed, worker_count(workers))
