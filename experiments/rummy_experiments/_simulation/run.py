"""A run: one kind's options, checked and ready to be played. A kind's class extends both its options and `Run`."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from inspect import Parameter
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_experiments._options.models import AUTO, Options
from rummy_experiments._options.option import REQUIRED, declared
from rummy_experiments._simulation.planning.rule_flags import typed_rules

_PACKAGE = "rummy_experiments"


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Put an option's name before any refusal."""
    try:
        yield
    except RummyError as error:
        error.args = (f"{key}: {error}",)
        raise


class Run(Options, BaseModel):
    """Make one with `of`. `returns` is the class of what `run` gives."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, validate_default=True, defer_build=True)

    returns: ClassVar[Any]

    @classmethod
    def of(cls, /, **given: Any) -> Self:
        """A run in which nothing is wrong that can be known before play. None is a default, or else a fresh seed."""
        for key in sorted(given.keys() - declared(cls).keys()):
            raise RummyError(unknown("key", key, declared(cls)))
        if given.get("seed", 0) is None:
            given["seed"] = checked_seed(None)
        try:
            run = cls.model_validate({key: value for key, value in given.items() if value is not None})
        except ValidationError as error:
            cause = error.errors()[0].get("ctx", {}).get("error")
            kind = type(cause) if isinstance(cause, RummyError) else RummyError
            raise kind(first_problem(error)) from cause and cause.__cause__
        run.played  # noqa: B018
        run.check()
        return run

    @field_validator("seed", mode="wrap")
    @classmethod
    def _a_seed(cls, seed: Any, read: Callable[[Any], int]) -> int:
        return AUTO if seed == AUTO == cls.model_fields["seed"].default else checked_seed(read(seed))

    @cached_property
    def played(self) -> Rules:
        """The rules that `game`, `players` and `rules` name."""
        with blaming("game"):
            game = make_rules(self.game)
        with blaming("players"):
            make_rules(game, players=self.players)
        with blaming("rules"):
            return make_rules(game, **typed_rules(self.rules, self.players))

    def deciding(self) -> dict[str, Any]:
        """The options on which the rows depend."""
        return {name: getattr(self, name) for name, each in declared(type(self)).items() if each.option.decides}

    def check(self) -> None:
        """Refuse options that do not fit together, and read the files that they name."""

    def run(self) -> Any:
        raise NotImplementedError

    @classmethod
    def function(cls) -> Callable[..., Any]:
        """The public function, whose signature and docstring are those of the options."""
        options, signature = declared(cls), _signature(cls)

        def function(*args: Any, **keywords: Any) -> Any:
            given = dict(signature.bind(*args, **keywords).arguments)
            for name, (_, option, _) in options.items():
                if option.parts:
                    given[name] = [given.pop(part) for part in option.parts]
            return cls.of(**given).run()

        function.__name__ = function.__qualname__ = cls.kind.replace("-", "_")
        function.__module__, function.__doc__ = _PACKAGE, _docstring(cls)
        vars(function).update(__signature__=signature, model=cls)
        return function


def run_class(kind: str) -> type[Run]:
    """The class for a kind of run, which is imported only now."""
    return getattr(import_module(_PACKAGE), kind.replace("-", "_")).model


def _signature(model: type[Run]) -> inspect.Signature:
    """An option called `settings` is a dict, which the function takes as further keywords."""
    parameters = []
    for name, (kind, option, default) in declared(model).items():
        place = Parameter.POSITIONAL_OR_KEYWORD if name in model.positional else Parameter.KEYWORD_ONLY
        shown = f"{option.takes}{' | None' * (default is None)}" if option.takes else kind
        usual = Parameter.empty if default is REQUIRED else default
        if name == "settings":
            parameters.append(Parameter(name, Parameter.VAR_KEYWORD, annotation=option.takes))
        elif option.parts:
            parameters += [Parameter(part, place, annotation="AgentLike") for part in option.parts]
        else:
            parameters.append(Parameter(name, place, default=usual, annotation=shown))
    return inspect.Signature(sorted(parameters, key=lambda each: each.kind), return_annotation=model.returns.__name__)


def _docstring(model: type[Run]) -> str:
    about = next(inspect.getdoc(base) for base in model.__mro__ if "kind" in vars(base))
    args = (f"{', '.join(option.parts) or name}: {option.help}" for name, (_, option, _) in declared(model).items())
    lines = (textwrap.fill(arg, 116, initial_indent=" " * 4, subsequent_indent=" " * 8) for arg in args)
    return "\n".join([f"{about}\n\nArgs:", *lines])
