"""The parameters that say when an agent knocks."""

from collections.abc import Callable, Mapping
from typing import Any

from numba import types

from rummy_agents._core.compiled_agent import CompiledAgent, CompiledPlayer
from rummy_agents._core.function_pointers import call_rule
from rummy_agents._core.policy import Policy, compiled_address, numba_type
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._games.knocking.kernel.deadwood import deadwood
from rummy_env._games.knocking.kernel.state import NO_LIMIT, VIEW
from rummy_env._kernel.cards import Card, has
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import OFF, ViewStruct
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import mask_of
from rummy_env._rules.options import Rules

KNOCK_RUMMY_DEFAULT = 20
_NEVER = -1


def knocking_policy(
    play: Callable[..., int],
    params: Mapping[str, Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    prepare: Callable[[Rules, dict[str, Any]], dict[str, Any]] = lambda rules, params: params,
    **more: Any,
) -> Policy:
    """A policy that takes the knocking parameters. Its `play` must call `wants_to_knock`.

    Its code can also read `params.judges`, which says that the user gave neither a limit nor a rule.
    """

    def prepared(rules: Rules, given: dict[str, Any]) -> dict[str, Any]:
        own, rule = prepare(rules, given), given["knock_rule"]
        usual = NO_LIMIT if rules.game == "gin" else KNOCK_RUMMY_DEFAULT
        code = compiled_address(rule._dispatcher, types.boolean, numba_type(VIEW), types.int64) if rule else 0
        judges = given["knock"] is None and not rule
        return own | {"knock": usual if own["knock"] is None else own["knock"], "knock_rule": code, "judges": judges}

    params = {"knock": None, "early": 0, "early_limit": 10, "knock_rule": None, **(params or {})}
    limits = {**dict.fromkeys(("knock", "early", "early_limit"), (0, NO_LIMIT)), **(limits or {})}
    return Policy(play, ("knocking",), params, limits=limits, prepare=prepared, **more)


@kernel
def wants_to_knock(view: ViewStruct, params: Any, card: Card, left: int) -> bool:
    """Whether to knock with a discard that leaves so much deadwood. Gin is declined only in hope of big gin."""
    if not has(view.knockable, card):
        return False
    if left == 0 and view.rules.big_gin_bonus == OFF:
        return True
    if params.knock_rule:
        return call_rule(params.knock_rule, view, left)
    is_early = view.turns < params.early * view.rules.players
    return left <= params.knock or (is_early and left <= params.early_limit)


class RuledPlayer(CompiledPlayer):
    """Follows a rule in plain Python: it knocks if it can, and chooses again if the rule says no."""

    def __init__(self, base: CompiledAgent, rules: Rules, key: int, rule: Callable[[View, int], bool]) -> None:
        eager = base._params | {"knock_rule": None, "knock": NO_LIMIT, "early": 0}
        compiled = base._policy(rules)._compiled(rules, eager)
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
        left = deadwood(mask_of(card for card in view.hand if card != action.card))
        if (left == 0 and view.rules.big_gin_bonus is None) or self._rule(view, left):
            return action
        handles[:], memory[:] = before  # rewind its random stream and memory, to match a compiled rule's play
        self._params["knock"] = _NEVER
        return super().act(view)
