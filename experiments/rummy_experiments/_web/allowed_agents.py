"""The agents that a request may name. A name is only ever looked up here, and is never read as an agent's source."""

from collections.abc import Iterable
from contextlib import suppress

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._registry.built_in import BUILT_IN
from rummy_agents._registry.make import make
from rummy_env._base.errors import unknown
from rummy_env._rules.options import Rules


class AllowedAgents:
    """The agents named on the command line, which are its `own`, and the shipped ones whose names those leave free."""

    def __init__(self, named: Iterable[str]) -> None:
        self.own: dict[str, Agent] = {}
        for agent in map(make, named):
            if self.own.setdefault(agent.name, agent) is not agent:
                raise AgentError(f"two agents are named {agent.name!r}: label them, as in first={agent.spec}")

    def __getitem__(self, name: str) -> Agent:
        if name not in (names := self.own | BUILT_IN):
            raise AgentError(unknown("agent", name, names))
        return self.own.get(name) or make(name)

    def offered(self, rules: Rules) -> list[dict[str, str]]:
        """Those that can play these rules."""
        about = {name: agent.about for name, agent in BUILT_IN.items() if agent.may_play(rules)}
        offered = []
        for name, text in (about | dict.fromkeys(self.own, "Named on the command line")).items():
            with suppress(AgentError):
                self[name]._check(rules)
                offered.append({"name": name, "about": text})
        return offered
