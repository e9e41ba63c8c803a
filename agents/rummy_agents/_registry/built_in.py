"""The shipped agents, by name and version. Each is imported only when it is asked for.

A version's play never changes. To change how an agent plays, give it a version with the next number, and pin that with
`python tests/agents/pins.py`. The number of a version that no longer ships is never used again.
"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rummy_agents._core.agent import Agent
from rummy_agents._core.compiled_agent import CompiledAgent
from rummy_agents._core.faults import AgentError
from rummy_agents._core.policy import located
from rummy_agents._core.python_agent import check_params
from rummy_env._base.errors import quoted
from rummy_env._rules.options import Rules


@dataclass(frozen=True)
class BuiltIn:
    """A shipped agent.

    Attributes:
        versions: by number, what makes each: a `module:name` in this package, and the arguments that it takes before
            the agent's parameters. The highest is the default.
        games: the families, games or presets that it plays, or none if it plays them all.
        players: the one table size that it plays, if there is only one.
    """

    about: str
    versions: Mapping[int, tuple[Any, ...]]
    games: tuple[str, ...] = ()
    players: int | None = None

    def may_play(self, rules: Rules) -> bool:
        """Whether these are among its games. Asking the agent itself could compile another family's code."""
        return not self.games or rules.base in self.games or rules.game in self.games or rules.family in self.games

    def games_text(self) -> str:
        return (", ".join(self.games) or "all") + (f" for {self.players}" if self.players else "")

    def make(self, params: dict[str, Any]) -> Agent:
        """The version that the parameters name, or the default."""
        params, latest = dict(params), max(self.versions)
        version = params.pop("version", latest)
        if type(version) is not int or not 1 <= version <= latest:
            raise AgentError(f"there is no version {quoted(version)}: this release has {self._versions_text()}")
        if version not in self.versions:
            raise AgentError(f"version {version} no longer ships: this release has {self._versions_text()}")
        where, *arguments = self.versions[version]
        check_params(maker := located(where), params, *arguments)
        return maker(*arguments, **params)

    def _versions_text(self) -> str:
        first, last = min(self.versions), max(self.versions)
        return f"only version {last}" if first == last else f"versions {first} to {last}"

    def params(self) -> dict[str, Any]:
        """Its parameters and their defaults."""
        if isinstance(agent := self.make({}), CompiledAgent):
            return {key: default for policy in agent._policies() for key, default in policy.params.items()}
        return {key: parameter.default for key, parameter in inspect.signature(type(agent)).parameters.items()}


_HEURISTIC = "_core.family:heuristic"

BUILT_IN = {
    "random": BuiltIn("Any legal move, evenly", {1: ("_heuristics.random:random",)}),
    "greedy": BuiltIn("The least deadwood now", {1: (_HEURISTIC, "greedy")}),
    "planner": BuiltIn(
        "Steers by its distance from the opening, the contract or going out",
        {1: (_HEURISTIC, "planner")},
        ("melding", "indian"),
    ),
    "simple": BuiltIn("The baseline of the EAAI-21 Gin Rummy challenge", {1: (_HEURISTIC, "simple")}, ("gin", "knock")),
    "expert": BuiltIn(
        "Looks ahead, discards safely and knocks patiently", {1: (_HEURISTIC, "expert")}, ("gin", "knock")
    ),
    "ppo": BuiltIn("A network trained by PPO", {1: ("_ppo.agent:ShippedAgent",)}, ("gin-standard",), players=2),
    "champion": BuiltIn(
        "A value network trained by TD learning", {number: ("_td.champion:champion", number) for number in (1, 2, 3)}
    ),
    "master": BuiltIn(
        "The champion, with a short search", {1: ("_search.master:master", 2), 2: ("_search.master:master", 3)}
    ),
    "search": BuiltIn(
        "Monte Carlo search over sampled worlds, on top of a base agent",
        {2: ("_search.agent:SearchOfVersion2",), 3: ("_search.agent:Search",)},
    ),
}
