"""The rule by which a heuristic knocks. It is separate from the card play, so that studies can vary it alone."""

from collections.abc import Callable, Mapping
from typing import Any

from numba import types

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.function_pointers import CompiledPolicy, call_rule
from rummy_agents._core.policy import CompiledAgent, CompiledPlayer, Policy, compiled_address, numba_type
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._games.knocking.kernel.deadwood import deadwood
from rummy_env._games.knocking.kernel.state import NO_LIMIT, VIEW
from rummy_env._kernel.cards import Card, has
from rummy_env._kernel.compiler.jit import kernel, users_kernel
from rummy_env._kernel.layout import ViewStruct
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import mask_of
from rummy_env._rules.options import Rules

KNOCK_RUMMY_DEFAULT = 20
_NEVER = -1


class KnockRule:
    """A compiled `rule(view, deadwood) -> bool`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.__name__ = function, function.__name__
        self._dispatcher = users_kernel(function)

    def __call__(self, view: Any, deadwood: int) -> bool:
        return bool(self.function(view, deadwood))

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return KnockRule, (self.function,)


def knock_rule(function: Callable[..., Any]) -> KnockRule:
    """Compile `function(view, deadwood) -> bool`, to be a heuristic's `knock_rule` at the engine's speed.

    It reads the view through `rummy_env.compiled`, and is asked whenever the heuristic could knock.
    """
    return KnockRule(function)


def _prepare(rules: Rules, params: dict[str, Any]) -> dict[str, Any]:
    usual = NO_LIMIT if rules.game == "gin" else KNOCK_RUMMY_DEFAULT
    rule = params["knock_rule"]
    return params | {
        "knock": usual if params["knock"] is None else params["knock"],
        "knock_rule": compiled_address(rule._dispatcher, types.boolean, numba_type(VIEW), types.int64) if rule else 0,
    }


def heuristic(
    play: Callable[..., int],
    params: Mapping[str, Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    prepare: Callable[[Rules, dict[str, Any]], dict[str, Any]] = lambda rules, params: params,
    **more: Any,
) -> Policy:
    """A policy that takes the shared knocking parameters. Its `play` must call `wants_to_knock`."""
    params = {"knock": None, "early": 0, "early_limit": 10, "knock_rule": None, **(params or {})}
    limits = {**dict.fromkeys(("knock", "early", "early_limit"), (0, NO_LIMIT)), **(limits or {})}
    return Policy(
        play,
        ("knocking",),
        params,
        limits=limits,
        prepare=lambda rules, own: _prepare(rules, prepare(rules, own)),
        **more,
    )


@kernel
def wants_to_knock(view: ViewStruct, params: Any, card: Card, left: int) -> bool:
    """Whether to knock with a discard that leaves so much deadwood."""
    if not has(view.knockable, card):
        return False
    if params.knock_rule:
        return call_rule(params.knock_rule, view, left)
    is_early = view.turns < params.early * view.rules.players
    return left <= params.knock or (is_early and left <= params.early_limit)


class PythonRuled(Agent):
    """A heuristic whose knock rule is plain Python: it knocks if it can, and chooses again if the rule says no."""

    def __init__(self, base: CompiledAgent, rule: Callable[[View, int], bool]) -> None:
        self._base, self._rule = base._labelled("the heuristic"), rule
        self._base._params = base._params | {"knock_rule": None, "knock": NO_LIMIT, "early": 0}

    def _check(self, rules: Rules) -> None:
        self._base._labelled(self.name)._check(rules)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _RuledPlayer(self._base._compiled(rules), rules, key, self._rule)


class _RuledPlayer(CompiledPlayer):
    def __init__(self, compiled: CompiledPolicy, rules: Rules, key: int, rule: Callable[[View, int], bool]) -> None:
        super().__init__(compiled, rules, key)
        self._params, self._rule = compiled.params, rule

    def act(self, view: View) -> ActionLike:
        self._ready(view)
        handles, memory = self._handles.handles, self._handles.memories[0]
        before = handles.copy(), memory.copy()
        self._params["knock"] = NO_LIMIT
        action = super().act(view)
        if not isinstance(action, Action) or action.kind != "knock":
            return action
        if self._rule(view, deadwood(mask_of(card for card in view.hand if card != action.card))):
            return action
        handles[:], memory[:] = before  # rewind its random stream and memory, to match a compiled rule's play
        self._params["knock"] = _NEVER
        return super().act(view)
