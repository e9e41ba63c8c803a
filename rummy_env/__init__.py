"""Six rummy games, played exactly by a compiled engine."""

from rummy_env._actions import Action
from rummy_env._deal import Deal
from rummy_env._errors import CardError, IllegalAction, RecordError, RulesError, RummyError
from rummy_env._game import Game
from rummy_env._posing.position import Position
from rummy_env._record import Record
from rummy_env._results import Arrangement, Event, Outcome
from rummy_env._rules import Contract, Rules, games, rules
from rummy_env._solve import arrange, max_meld_value, showdown
from rummy_env._view import View

__all__ = [
    "Action",
    "Arrangement",
    "CardError",
    "Contract",
    "Deal",
    "Event",
    "Game",
    "IllegalAction",
    "Outcome",
    "Position",
    "Record",
    "RecordError",
    "Rules",
    "RulesError",
    "RummyError",
    "View",
    "arrange",
    "games",
    "max_meld_value",
    "rules",
    "showdown",
]
