"""How each family of games is put to a person. A family's module names its `Presenter` as `PRESENTER`."""

from typing import TYPE_CHECKING

from rummy_env._families import family_module
from rummy_env._rules.options import Rules

if TYPE_CHECKING:
    from rummy_experiments._play.presenter import Presenter


def presenter_of(rules: Rules) -> "Presenter":
    return family_module("rummy_experiments._games.{family}.presenter", rules).PRESENTER
