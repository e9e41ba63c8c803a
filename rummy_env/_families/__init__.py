"""The Python face of each family of games. A family, and Numba with it, is imported only when it is used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rummy_env._rules.options import Rules

if TYPE_CHECKING:
    from rummy_env._families.base import Family


_imported = cache(import_module)


def family_module(modules: str, rules: Rules) -> Any:
    """The module that does some job for a game's family. `modules` has `{family}` in place of the family's name."""
    return _imported(modules.format(family=rules.family))


def family_of(rules: Rules) -> "Family":
    return family_module("rummy_env._games.{family}.family", rules).FAMILY
