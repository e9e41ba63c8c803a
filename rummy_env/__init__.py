"""Rummy games, from presets or your own rules, played exactly by a compiled engine."""

from rummy_env._base.errors import CardError, IllegalAction, RecordError, RulesError, RummyError
from rummy_env._game.deal import Deal
from rummy_env._game.game import Game
from rummy_env._game.position import Position
from rummy_env._game.record import Record
from rummy_env._game.solve import arrange, max_meld_value, showdown
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules, games, rules
from rummy_env._rules.outcomes import Arrangement, Event, Outcome
from rummy_env._rules.spec import Contract
from rummy_env.envs._aec import env
from rummy_env.envs._batch import BatchEnv
from rummy_env.envs._layout import observation_layout
from rummy_env.envs._observer import observe, observe_history
from rummy_env.envs._registry import register as _register

__all__ = [
    "Action",
    "Arrangement",
    "BatchEnv",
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
    "env",
    "games",
    "max_meld_value",
    "observation_layout",
    "observe",
    "observe_history",
    "rules",
    "showdown",
]

_register()
