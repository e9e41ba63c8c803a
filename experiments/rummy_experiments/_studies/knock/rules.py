"""Knock rules as users write them, and as the parameters of a heuristic."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from rummy_agents._core.spec import parse, spelled, typed_value
from rummy_env._base.errors import RummyError, quoted, unknown
from rummy_env._rules.options import Rules

KnockLike: TypeAlias = Any  # whatever `_parameters` takes
Knocks: TypeAlias = dict[str, dict[str, Any]]  # each rule's parameters, by its name

MAX_KNOCKS = 40
OWN = "its own"  # the rule with no parameters, which leaves knocking to the base agent
THUMB = "rule of thumb"
KNOCKING_PARAMETERS = ("knock", "early", "early_limit", "knock_rule")
_OKLAHOMA_LIMIT = 10


def highest_knock(rules: Rules) -> int:
    """The most deadwood with which anyone could knock."""
    if rules.oklahoma:
        return _OKLAHOMA_LIMIT
    return 10 * rules.hand_size if rules.knock_limit is None else min(rules.knock_limit, 10 * rules.hand_size)


def usual_knocks(rules: Rules, judges: bool) -> Knocks:
    """Limits from the most patient to knocking at once; in Gin, also patience after the first turns.

    A base that `judges` for itself has its own judgement compared too.
    """
    most, own = highest_knock(rules), ["own"] if judges else []
    if rules.game != "gin":
        return named_knocks([*own, *(round(most * share) for share in (0.1, 0.2, 0.3, 0.45, 0.6, 1))])
    limits, any_knock = sorted({0, most // 4, most // 2, most}), {"early_limit": most} if most > 10 else {}
    early = [{"knock": 0, "early": turns} | any_knock for turns in ((3, 6, 9) if judges else (3,))]
    return named_knocks([*own, limits[0], *early, *limits[1:]])


def name_among(names: Iterable[str], typed: str) -> str:
    """The name of one of a study's rules, given as that name or as the rule itself."""
    names = list(names)
    if (name := typed.strip()) not in names:
        with suppress(RummyError):
            name = _labelled(name)[0]
    if name not in names:
        raise RummyError(unknown("rule", typed, names))
    return name


def edges(name: str, knocks: Knocks, rules: Rules) -> Iterator[str]:
    """Where a rule is the last of those that differ from it in one number, though that number could go further."""
    own, highest = knocks[name], highest_knock(rules)
    for key, most in (("knock", highest), ("early", rules.turn_limit), ("early_limit", highest)):
        if key not in own:
            continue
        alike = [other for other in knocks.values() if other | {key: 0} == own | {key: 0}]
        tried = {other.get(key, 0) for other in alike if key in other or key == "early"}
        if min(tried) < own[key] == max(tried) < most:
            yield f"{key} above {own[key]}"
        if 0 < own[key] == min(tried) < max(tried):
            yield f"{key} below {own[key]}"


def _parameters(knock: KnockLike) -> dict[str, Any]:
    if isinstance(knock, str):
        if knock.strip().lower() in ("own", OWN):
            return {}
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
        "a function as file.py::name, or own"
    )


def _name(parameters: dict[str, Any]) -> str:
    text = spelled("", parameters).removeprefix(":") or OWN
    return text.removeprefix("knock_rule=") if len(parameters) == 1 else text


def _labelled(knock: KnockLike) -> tuple[str, dict[str, Any]]:
    """A rule's name and parameters. In `mine=5`, what could be a parameter is one, so a label needs `mine=knock=5`."""
    if isinstance(knock, str):
        label, _, _, rest = parse(knock)
        is_a_rule = label != "knock_rule" and re.match(rf"(own|{OWN})$|\w+\s*=|[^,]*::", rest, re.IGNORECASE)
        if label and (is_a_rule or not label.isidentifier()):
            return label, _parameters(rest)
    return _name(parameters := _parameters(knock)), parameters


def named_knocks(knocks: Iterable[KnockLike] | Mapping[str, KnockLike]) -> Knocks:
    """Read a list of rules, or a dict from names to rules."""
    if isinstance(knocks, str) or not isinstance(knocks, Iterable):
        raise RummyError("needs a list of knock rules, or a dict from names to them")
    named: Knocks = {}
    for entry in knocks:
        name, parameters = (str(entry), _parameters(knocks[entry])) if isinstance(knocks, Mapping) else _labelled(entry)
        if name in named:
            raise RummyError(f"two rules are called {quoted(name)}")
        if len(named) == MAX_KNOCKS:
            raise RummyError(f"a study is limited to {MAX_KNOCKS} knock rules")
        named[name] = parameters
    if not named:
        raise RummyError("needs at least one knock rule")
    return named
