"""Compiled policies, and the `policy` decorator that makes one of a user's function."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib import import_module
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from rummy_agents._core.agent import Player
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_env._base.errors import quoted, unknown
from rummy_env._family.interface import family_of
from rummy_env._kernel.compiler.jit import Kernel, address_of, users_kernel
from rummy_env._kernel.rng import RNG
from rummy_env._rules.options import Rules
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
    player: Callable[[CompiledPolicy, Rules, int], Player] | None = None

    @cached_property
    def _dispatcher(self) -> Any:
        return self.function if isinstance(self.function, Kernel) else users_kernel(self.function)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_dispatcher"}

    def _plays(self, rules: Rules) -> bool:
        return bool({rules.base, rules.game, rules.family} & set(self.games))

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
        games: the presets, games (`gin`, `kalooki`…) or families (`knocking`, `melding`, `indian`) that it plays;
            by default, all.
        params: each parameter's default: a number, a flag or a NumPy array. The code reads `params.name`.
        memory: a structured NumPy dtype, for what it could work out again from the view. It is zeroed at each deal,
            and when `search` starts the policy in mid-hand.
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
