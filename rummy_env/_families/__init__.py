"""The Python face of each family of games. A family, and Numba with it, is imported only when it is used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from rummy_env._rules.options import Rules

if TYPE_CHECKING:
    from rummy_env._families.base import Family


@cache
def _load(name: str) -> "Family":
    return import_module(f"{__name__}.{name}").FAMILY


def family_of(rules: Rules) -> "Family":
    return _load(rules.family)
