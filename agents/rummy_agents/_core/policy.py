"""Compiled agents: the `policy` decorator, and the agent and player that run a policy."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib import import_module
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from rummy_agents._core.agent import Agent, AgentError, Player
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles, decide_first
from rummy_env._base.errors import quoted, unknown
from rummy_env._family.interface import family_of
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.view import View
from rummy_env._kernel.compiler.jit import Kernel, address_of, users_kernel
from rummy_env._kernel.rng import RNG
from rummy_env._rules.options import Rules
from rummy_env._rules.options import rules as make_rules
from rummy_env._rules.presets import FAMILIES, GAMES, PRESETS

NO_MEMORY = np.dtype([("unused", np.int8)])

numba_type = cache(numba.from_dtype)  # a view's takes milliseconds, and holds the GIL


@lru_cache(maxsize=256)
def compiled_address(function: Any, returns: types.Type, *args: types.Type) -> int:
    """Compile a policy or a rule, or say in one line why it cannot be."""
    name = function.py_func.__name__
    try:
        return address_of(function, returns(*args))
    except KeyError as error:  # how Numba says that a record lacks a field
        advice = "declare it in params or memory, and read the view through rummy_env.compiled"
        raise AgentError(f"{name} cannot be compiled: there is no field {error}; {advice}") from error
    except AttributeError as error:  # and that a module lacks a name
        names = (known for known in dir(error.obj) if not known.startswith("_"))
        raise AgentError(f"{name} cannot be compiled: {unknown('name', error.name, names)}") from error
    except (NumbaError, TypeError, UnsupportedBytecodeError) as error:
        lines = [line for line in re.sub(r"\x1b\[\d*m", "", str(error)).splitlines() if line.strip()]
        causes = [cause for line in lines if (cause := line.partition("TypingError: ")[2])]
        reason = next((line for line in causes + lines if not line.startswith("Failed in")), "")
        reason = re.sub(r"Record\(.*\)", "a record", reason).strip()[:200]
        where = next((f" ({line.rstrip(':')})" for line in lines if line.startswith("File ")), "")
        raise AgentError(f"{name} cannot be compiled: {reason}{where}") from error


@dataclass(frozen=True, eq=False)
class Policy:
    """A compiled way to play, with its parameters' defaults.

    Attributes:
        limits: the least and greatest value of some parameters.
        prepare: turns the parameters into the numbers and arrays that the code reads, for some rules.
        player: a subclass of `CompiledPlayer` to seat, if the policy offers more than its moves.
    """

    function: Callable[..., Any]
    games: tuple[str, ...] = FAMILIES
    params: Mapping[str, Any] = field(default_factory=dict)
    memory: np.dtype = NO_MEMORY
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    prepare: Callable[[Rules, dict[str, Any]], dict[str, Any]] | None = None
    microseconds: float | None = None
    player: "type[CompiledPlayer] | None" = None

    @cached_property
    def _dispatcher(self) -> Any:
        return self.function if isinstance(self.function, Kernel) else users_kernel(self.function)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_dispatcher"}

    def _plays(self, rules: Rules) -> bool:
        return bool({rules.name, rules.game, rules.family} & set(self.games))

    def _checked(self, name: str, value: Any) -> Any:
        """A parameter's value in the type of its default. A default of None stands for a number like its limits."""
        default = self.params[name]
        if isinstance(default, np.ndarray):
            if np.shape(value) != default.shape:
                raise AgentError(f"parameter {name} must be an array of shape {default.shape}")
            return np.asarray(value, default.dtype)
        if callable(value) and default is None and name not in self.limits:
            return value
        like = self.limits.get(name, (0, 0))[0] if default is None else default
        kind = type(like) if isinstance(like, bool | float) else int
        accepted = {bool: bool | np.bool_, int: int | np.integer, float: int | float | np.number}[kind]
        if value is None and default is None:
            return None
        if not isinstance(value, accepted) or (kind is not bool and isinstance(value, bool)):
            wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
            raise AgentError(f"parameter {name} must be {wanted}, not {quoted(value)}")
        least, most = self.limits.get(name, (-(2**63), 2**63 - 1) if kind is int else (-math.inf, math.inf))
        if not least <= value <= most:
            raise AgentError(f"parameter {name} must be from {least:g} to {most:g}, not {quoted(value)}")
        return kind(value)

    def _compiled(self, rules: Rules, chosen: Mapping[str, Any]) -> CompiledPolicy:
        values = {name: chosen.get(name, default) for name, default in self.params.items()}
        params = as_record(self.prepare(rules, values) if self.prepare else values)
        records = (family_of(rules).view_record, params.dtype, self.memory, RNG)
        code = compiled_address(self._dispatcher, types.int64, *map(numba_type, records))
        return CompiledPolicy(code, params, self.memory, keeps=(self,))


def _compilable(kind: np.dtype) -> np.dtype:
    """A dtype aligned, and with bytes for its arrays of flags, which Numba cannot have in a record."""
    if kind.names:
        return np.dtype([(name, _compilable(kind[name])) for name in kind.names], align=True)
    if kind.shape:
        return np.dtype((np.uint8 if kind.base.kind == "b" else _compilable(kind.base), kind.shape))
    return kind


def as_record(values: Mapping[str, Any]) -> np.ndarray:
    """Numbers and arrays as the fields of a one-element array."""
    arrays = {name: np.asarray(value) for name, value in values.items()} or {"unused": np.asarray(0)}
    record = np.zeros(1, _compilable(np.dtype([(name, array.dtype, array.shape) for name, array in arrays.items()])))
    for name, array in arrays.items():
        record[0][name] = array
    return record


def policy(
    games: str | Iterable[str] | None = None, params: Mapping[str, Any] | None = None, memory: Any = None
) -> Callable[[Callable[..., Any]], Policy]:
    """Make `f(view, params, memory, rng) -> action id` an agent that runs at the engine's speed.

    Args:
        games: the presets, games (`gin`, `kalooki`…) or families (`knocking`, `melding`) that it plays. None is all.
        params: each parameter's default: a number, a flag or a NumPy array. The code reads `params.name`.
        memory: a structured NumPy dtype, zeroed at each deal, for what it could work out again from the view.
    """
    if callable(games):
        raise AgentError("write @policy() or @policy(games=…), with the brackets")
    names = (games,) if isinstance(games, str) else tuple(games or FAMILIES)
    choices = {*FAMILIES, *PRESETS, *GAMES}
    for name in set(names) - choices:
        raise AgentError(unknown("game", name, sorted(choices)))
    for name, default in (params or {}).items():
        if default is None or np.asarray(default).dtype.kind not in "biuf":
            raise AgentError(f"parameter {name} needs a number, a flag or an array as default, not {quoted(default)}")
    try:
        remembered = NO_MEMORY if memory is None else _compilable(np.dtype(memory))
    except (TypeError, ValueError):
        remembered = np.dtype(object)
    if not remembered.names or remembered.hasobject:
        raise AgentError("memory must be a dtype with named fields of numbers, such as [('seen', 'i8')]")
    arrays = {name: np.asarray(default) for name, default in (params or {}).items()}
    defaults = {name: array if array.ndim else array.item() for name, array in arrays.items()}
    return lambda function: Policy(function, names, defaults, remembered)


def located(where: str) -> Any:
    """The object at `module:name` in this package."""
    module, _, name = where.partition(":")
    return getattr(import_module(f"rummy_agents.{module}"), name)


class CompiledAgent(Agent):
    """Policies under one name, at most one for any game."""

    def __init__(self, policies: Iterable[Policy], params: Mapping[str, Any]) -> None:
        self._sources = tuple(policies)
        self._params = dict(params)
        for name, value in params.items():
            taker = next((each for each in self._policies() if name in each.params), None)
            if taker is None:
                raise AgentError(
                    unknown("parameter", name, {key: 0 for each in self._policies() for key in each.params})
                )
            self._params[name] = taker._checked(name, value)

    def _policies(self) -> Iterator[Policy]:
        return iter(self._sources)

    def _policy(self, rules: Rules) -> Policy:
        for found in self._policies():
            if found._plays(rules):
                return found
        games = [game for game in PRESETS if any(each._plays(make_rules(game)) for each in self._policies())]
        raise AgentError(f"{self.name} cannot play {rules.name}: it plays only {', '.join(games)}")

    def _check(self, rules: Rules) -> None:
        for name in self._params.keys() - self._policy(rules).params.keys():
            raise AgentError(f"{self.name} has no parameter {name} in {rules.name}")

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        return self._policy(rules)._compiled(rules, self._params)

    def _microseconds(self, rules: Rules) -> float:
        return self._policy(rules).microseconds or (50 if rules.spec.has_table else 2)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return (self._policy(rules).player or CompiledPlayer)(self._compiled(rules), rules, key)


class CompiledPlayer(Player):
    def __init__(self, compiled: CompiledPolicy, rules: Rules, key: int) -> None:
        self._handles = PolicyHandles([compiled])
        self._rules = rules
        self._moment = (0, -1)
        self._new_hand(key)

    def _new_hand(self, key: int) -> None:
        self._handles.handles["rng"]["state"] = key

    def _ready(self, view: View) -> None:
        """Check the view, which compiled code would take on trust, and forget any earlier hand."""
        if not isinstance(view, View) or (view.rules is not self._rules and view.rules != self._rules):
            raise AgentError(f"this player is bound to {self._rules!r}, and needs a view of that game")
        if view.mover != view.seat:
            raise AgentError(f"seat {view.seat} is not to move")
        self._forget_earlier_hands(view._record)

    def _forget_earlier_hands(self, view: Any) -> None:
        hand, events = int(view["hand_number"]), int(view["log_size"])
        if hand != self._moment[0] or events < self._moment[1]:
            self._handles.memories[0].view(np.uint8)[:] = 0
        self._moment = hand, events

    def act(self, view: View) -> ActionLike:
        if isinstance(view, View) and view.mover is None and view.legal_actions():
            return view.legal_actions()[0]  # an environment's one step, in a hand that ended before this seat moved
        self._ready(view)
        id, setup = decide_first(self._handles.handles, view._records), view._setup
        if id in view._record["legal"][: view._record["legal_count"]]:
            return setup.family.action(view, id)
        return setup.family.unlisted_action(id) or id

    def _act_in(self, game: Game, seat: int) -> ActionLike:
        """The policy reads the game's own view, as in the compiled loop, which saves making a `View`."""
        if type(self).act is not CompiledPlayer.act:
            return super()._act_in(game, seat)
        self._forget_earlier_hands(game._live)
        id = decide_first(self._handles.handles, game._state["live_view"])
        return id if id < game._setup.action_count else game._setup.family.unlisted_action(id) or id
