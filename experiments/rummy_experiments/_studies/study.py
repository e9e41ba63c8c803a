"""What every kind of study is: a run of many tables, which ends in `Findings`."""

from typing import Any

from pydantic import field_validator, model_serializer

from rummy_agents._core.agent import Agent
from rummy_env._rules.options import Rules
from rummy_experiments._options.models import PlayOptions
from rummy_experiments._simulation.planning.schedule import Entrant, made_agents
from rummy_experiments._simulation.playing.usage import usage_notes, with_random_moves
from rummy_experiments._simulation.run import Run, blaming
from rummy_experiments._simulation.runner import Runner, running
from rummy_experiments._studies.findings import Findings


class Study(PlayOptions, Run):
    @field_validator("agent", "base", "opponent", check_fields=False)
    @classmethod
    def _an_agent(cls, agent: Any) -> Agent | None:
        return None if agent is None else made_agents([agent])[0]

    @field_validator("agents", "panel", check_fields=False)
    @classmethod
    def _agents(cls, agents: Any) -> Any:
        return made_agents(agents)

    def deciding(self) -> dict[str, Any]:
        """The rules are given in full, so that a run is the same run however they were written."""
        played = self.played
        return super().deciding() | {"game": played.name, "players": played.players, "rules": played.options}

    @model_serializer
    def _for_the_manifest(self) -> dict[str, Any]:
        def stored(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(stored, value))
            return Entrant.of(value, self.played) if isinstance(value, Agent) else value

        return {name: stored(value) for name, value in self.deciding().items()}

    def check_agents(self, key: str, *agents: Agent, rules: Rules | None = None) -> None:
        """Refuse any agent that cannot play the game, or these rules, or does not compile."""
        with blaming(key):
            for agent in agents:
                agent._check(rules or self.played)
                agent._compiled(rules or self.played)

    def play(self, runner: Runner) -> Findings:
        raise NotImplementedError

    def run(self) -> Findings:
        """Play the study, or what its folder lacks of it."""
        with running(self, self.played, self) as runner:
            findings = self.play(runner)
            findings.notes += runner.caps.notes() + usage_notes(runner.usage.items())
            findings.title = with_random_moves(findings.title, runner.usage.items())
            if rates := {name: usage.random_move_rate for name, usage in runner.usage.items() if usage.choices}:
                findings.facts["random_move_rates"] = rates
            if runner.folder:
                findings._save(runner.folder)
        return findings
