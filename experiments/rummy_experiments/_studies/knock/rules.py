"""Knock rules as users write them, and as the parameters of a heuristic."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from rummy_agents._core.spec import parse, spelled, typed_value
from rummy_env._base.errors import RummyError, quoted
from rummy_env._rules.options import Rules

KnockLike: TypeAlias = Any  # whatever `_parameters` takes
Knocks: TypeAlias = dict[str, dict[str, Any]]  # each rule's parameters, by its name

MAX_KNOCKS = 40
KNOCKING_PARAMETERS = ("knock", "early", "early_limit", "knock_rule")
_OKLAHOMA_LIMIT = 10


def highest_knock(rules: Rules) -> int:
    """The most deadwood with which anyone could knock."""
    if rules.oklahoma:
        return _OKLAHOMA_LIMIT
    return 10 * rules.hand_size if rules.knock_limit is None else min(rules.knock_limit, 10 * rules.hand_size)


def usual_knocks(rules: Rules) -> Knocks:
    """Limits from the most patient to knocking at once; in Gin, also patience after three turns."""
    most = highest_knock(rules)
    if rules.game != "gin":
        return named_knocks([round(most * share) for share in (0.1, 0.2, 0.3, 0.45, 0.6, 1)])
    limits = sorted({0, most // 4, most // 2, most})
    early = {"knock": 0, "early": 3} | ({"early_limit": most} if most > 10 else {})
    return named_knocks([limits[0], early, *limits[1:]])


def _parameters(knock: KnockLike) -> dict[str, Any]:
    if isinstance(knock, str):
        if "=" in knock.partition("::")[0]:
            return parse(f"rule:{knock.strip()}").params
        if "::" in knock:
            return {"knock_rule": knock.strip()}
        knock = typed_value(knock)
    if isinstance(knock, int | np.integer) and not isinstance(knock, bool):
        return {"knock": int(knock)}
    if isinstance(knock, Mapping):
        return {str(key): value for key, value in knock.items()}
    if callable(knock):
        return {"knock_rule": knock}
    raise RummyError(
        f"{quoted(knock)} is not a knock rule: give a limit such as 5, parameters such as knock=0,early=3, "
        "or a function as file.py::name"
    )


def _name(parameters: dict[str, Any]) -> str:
    text = spelled("", parameters).removeprefix(":") or "its own"
    return text.removeprefix("knock_rule=") if len(parameters) == 1 else text


def named_knocks(knocks: Iterable[KnockLike] | Mapping[str, KnockLike]) -> Knocks:
    """Read a list of rules, or a dict from names to rules."""
    if isinstance(knocks, str) or not isinstance(knocks, Iterable):
        raise RummyError("needs a list of knock rules, or a dict from names to them")
    named: Knocks = {}
    for entry in knocks:
        parameters = _parameters(knocks[entry] if isinstance(knocks, Mapping) else entry)
        name = str(entry) if isinstance(knocks, Mapping) else _name(parameters)
        if name in named:
            raise RummyError(f"two rules are called {quoted(name)}")
        if len(named) == MAX_KNOCKS:
            raise RummyError(f"a study is limited to {MAX_KNOCKS} knock rules")
        named[name] = parameters
    if not named:
        raise RummyError("needs at least one knock rule")
    return named
