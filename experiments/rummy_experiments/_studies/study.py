"""What every kind of study is: a description that has been checked, and that can be played."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    field_serializer,
)

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._base.checks import MAX_SEED, checked_seed
from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_env._game.totals import read_totals
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_experiments._simulation.planning.schedule import MAX_GAMES, as_entrant, made_agents
from rummy_experiments._simulation.playing.usage import usage_notes, with_random_moves
from rummy_experiments._simulation.runner import Runner, running
from rummy_experiments._studies.findings import Findings


class StudyError(RummyError):
    """A study that cannot be played. The message begins with the key at fault."""


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"needs a number, not {str(value).lower()}")
    return value


def spelled_plainly(word: Any) -> Any:
    return "-".join(word.lower().replace("_", " ").split()) if isinstance(word, str) else word


def _listed(agents: Any) -> Any:
    return made_agents(agents) if isinstance(agents, Mapping | str) else agents


# Types for a study's keys. An agent is made as it is read, and is written to the manifest as an `Entrant`.
Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Real = Annotated[float, BeforeValidator(_not_a_flag)]
Spelling = BeforeValidator(spelled_plainly)  # "Round robin" is "round-robin"
Count = Annotated[Whole, Field(ge=1, le=MAX_GAMES)]
AnAgent = Annotated[Agent, PlainValidator(lambda agent: make(agent)), PlainSerializer(as_entrant)]
Totals = Annotated[tuple[Real, ...], BeforeValidator(lambda totals: read_totals(totals) or totals)]
Agents = Annotated[tuple[AnAgent, ...], BeforeValidator(_listed)]


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Put a key's name before any refusal."""
    try:
        yield
    except StudyError:
        raise
    except RummyError as error:
        raise StudyError(f"{key}: {error}") from error.__cause__


class Study(BaseModel):
    """The fields are the keys of a study file, and are all that decides the rows. Make one with `of`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    kind: ClassVar[str]

    game: Annotated[str, BeforeValidator(lambda game: make_rules(game).name)]
    players: Whole | None = None
    rules: dict[str, Any] = {}
    seed: Annotated[Whole, Field(ge=0, le=MAX_SEED)] = 0

    @classmethod
    def of(cls, /, **keys: Any) -> Self:
        """A study in which nothing is wrong that can be known before play. `game` may be `Rules`; None is a default."""
        for key in sorted(keys.keys() - cls.model_fields.keys()):
            raise StudyError(unknown("key", key, cls.model_fields))
        if isinstance(game := keys.get("game"), Rules):
            keys["rules"] = {name: value for name, value in game.options.items() if name in game.chosen}
        if keys.get("seed", 0) is None:
            keys["seed"] = checked_seed(None)
        try:
            study = cls.model_validate({key: value for key, value in keys.items() if value is not None})
        except ValidationError as error:
            raise StudyError(first_problem(error)) from None
        study.played  # noqa: B018
        study.check()
        return study

    @cached_property
    def played(self) -> Rules:
        """The rules that `game`, `players` and `rules` name."""
        with blaming("players"):
            make_rules(self.game, players=self.players)
        with blaming("rules"):
            return make_rules(self.game, **self.rules | ({} if self.players is None else {"players": self.players}))

    @field_serializer("players", "rules")
    def _in_force(self, value: Any) -> Any:
        """So that a run is the same run however its rules were written."""
        return self.played.options if isinstance(value, dict) else self.played.players

    def check(self) -> None:
        """Refuse keys that do not fit together, each under `blaming(key)`."""

    def check_agents(self, key: str, *agents: Agent, rules: Rules | None = None) -> None:
        """Refuse any agent that cannot play the game, or these rules, or does not compile."""
        with blaming(key):
            for agent in agents:
                agent._check(rules or self.played)
                agent._compiled(rules or self.played)

    def play(self, runner: Runner) -> Findings:
        raise NotImplementedError

    def run(self, *, out: str | os.PathLike[str] | None = None, **how: Any) -> Any:
        """Play the study, or what `out` lacks of it, and return its findings. `how` has the arguments of `running`."""
        with running(self.kind, self, self.played, out, **how) as runner:
            findings = self.play(runner)
            findings.notes += runner.caps.notes() + usage_notes(runner.usage.items())
            findings.title = with_random_moves(findings.title, runner.usage.items())
            if rates := {name: usage.random_move_rate for name, usage in runner.usage.items() if usage.choices}:
                findings.facts["random_move_rates"] = rates
            if runner.folder:
                findings._save(runner.folder)
        return findings
