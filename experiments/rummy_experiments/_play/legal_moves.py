"""All that a person may do now, and what the adviser makes of it."""

from dataclasses import dataclass
from typing import Any, Self

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._play.families import presenter_of


def legal_moves(view: View) -> list[Action]:
    """The legal actions, and any others that could be made by hand. Melds are too many to list."""
    return presenter_of(view.rules).legal_moves(view)


@dataclass(frozen=True)
class Adviser:
    """Who plays the hand out for a hint, and in how many worlds. With no agent, it is the champion."""

    agent: Agent | None
    samples: int

    @classmethod
    def of(cls, name: str | None, samples: int) -> Self:
        return cls(None if name is None else make(name), samples)

    def advice(self, view: View) -> list[dict[str, Any]]:
        """The rows of `advise`."""
        from rummy_experiments._play.advice import advise

        return list(advise(view, self.agent, self.samples).to_dict("records"))
