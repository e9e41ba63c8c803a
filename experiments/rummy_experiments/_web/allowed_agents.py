"""The agents that a request may name. A name is only ever looked up here, and is never read as an agent's source."""

from collections.abc import Iterable

from rummy_agents._core.agent import Agent, AgentError
from rummy_agents._registry.built_in import BUILT_IN
from rummy_agents._registry.make import make, make_built_in
from rummy_env._base.errors import unknown
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import Entrant


class AllowedAgents:
    """The agents named on the command line, and the shipped ones whose names those leave free."""

    def __init__(self, named: Iterable[str]) -> None:
        self._own: dict[str, Agent] = {}
        for agent in map(make, named):
            if self._own.setdefault(agent.name, agent) is not agent:
                raise AgentError(f"two agents are named {agent.name!r}: label them, as in first={agent.spec}")
        self._names = list(self._own | BUILT_IN)

    def __getitem__(self, name: str) -> Agent:
        if name not in self._names:
            raise AgentError(unknown("agent", name, self._names))
        return self._own.get(name) or make(name)

    def of_run(self, entrants: Iterable[Entrant]) -> list[Agent] | None:
        """A stored run's agents, if each is shipped, or is on the command line under the same source or name."""
        by_source = {agent.spec: agent for agent in self._own.values() if agent.spec}
        try:
            return [
                by_source.get(each.spec or "") or self._own.get(each.name) or make_built_in(each.spec or "")
                for each in entrants
            ]
        except AgentError:
            return None

    def offered(self, rules: Rules) -> list[dict[str, str]]:
        """Those that can play these rules."""
        about = {name: agent.about.replace("`", "") for name, agent in BUILT_IN.items()}
        about |= dict.fromkeys(self._own, "Named on the command line")
        return [{"name": name, "about": about[name]} for name in self._names if self._plays(name, rules)]

    def _plays(self, name: str, rules: Rules) -> bool:
        if name not in self._own and not BUILT_IN[name].may_play(rules):
            return False
        try:
            self[name]._check(rules)
        except AgentError:
            return False
        return True
