"""All that a person may do now, and what the adviser makes of it."""

from dataclasses import dataclass
from typing import Any, Self

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._game.view import View
from rummy_env._rules.actions import Action


def legal_moves(view: View) -> list[Action]:
    """The legal actions, and each lay-off and swap that could be made by hand. Melds are too many to list."""
    if view.mover != view.seat or view.phase != "discard" or not view.table:
        return view.legal_actions()
    from rummy_experiments._play.manual_melds import additions  # which a Gin player need not wait for

    return view.legal_actions() + additions(view)


@dataclass(frozen=True)
class Adviser:
    """Who plays the hand out for a hint, and in how many worlds. With no agent, it is the strongest for the game."""

    agent: Agent | None
    samples: int

    @classmethod
    def of(cls, name: str | None, samples: int) -> Self:
        return cls(None if name is None else make(name), samples)

    def advice(self, view: View) -> list[dict[str, Any]]:
        """The rows of `advise`."""
        from rummy_experiments._play.advice import advise

        return list(advise(view, self.agent, self.samples).to_dict("records"))
