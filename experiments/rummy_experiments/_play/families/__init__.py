"""How each family of games is put to a person. A family's module names its `Presenter` as `PRESENTER`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rummy_env._rules.options import Rules

if TYPE_CHECKING:
    from rummy_experiments._play.presenter import Presenter


def presenter_of(rules: Rules) -> "Presenter":
    return import_module(f"rummy_experiments._games.{rules.family}.presenter").PRESENTER
