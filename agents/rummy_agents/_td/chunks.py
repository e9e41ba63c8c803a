"""One chunk of a learner's play: a few thousand examples, under one set of rules, against a league."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from rummy_agents._beliefs.learning import EXAMPLE
from rummy_agents._core.agent import Agent, AgentError, IllegalMove
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._core.play_loop import HAND_OVER, ILLEGAL_MOVE
from rummy_agents._td.features.table import VERSION_1_INPUTS
from rummy_agents._td.network import version_of
from rummy_agents._td.player import network_policy
from rummy_agents._td.python_opponents import PythonOpponents
from rummy_agents._td.self_play import SESSION, play_on
from rummy_env._game.setup import Setup
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

Member: TypeAlias = Agent | np.ndarray  # of a league: an agent, or a network

_PLAYED_BY_PYTHON = CompiledPolicy(0, np.zeros(1), np.dtype(np.int8))
_BELIEF_ROOM = 16_384


class Style(NamedTuple):
    """How the learner plays and what it learns from: `Recipe`'s fields of these names."""

    trace: float
    temperature: float
    mirror: float


@dataclass(frozen=True)
class Chunk:
    """`examples` are inputs, heads and targets. `points` are the learner's total against the league."""

    examples: tuple[np.ndarray, np.ndarray, np.ndarray]
    belief_examples: np.ndarray
    hands: int
    points: float


def _policy(member: Member, rules: Rules, learner: CompiledPolicy) -> CompiledPolicy:
    """The learner stands in for an agent that cannot play these rules."""
    if not isinstance(member, Agent):
        return network_policy(member, rules)
    with suppress(AgentError):
        member._check(rules)
        return member._compiled(rules) or _PLAYED_BY_PYTHON
    return learner


def play_chunk(
    rules: Rules, network: np.ndarray, league: Sequence[tuple[Member, float]], style: Style, key: int
) -> Chunk:
    """`league` gives each opponent with its share of the seats."""
    setup, learner, (members, shares) = Setup(rules), network_policy(network, rules), zip(*league, strict=True)
    policies = [_policy(member, rules, learner) for member in members]
    seated = PolicyHandles([policy for policy in policies for _ in range(rules.players)])
    states, sessions, studied = setup.states(2, key), np.zeros(1, SESSION), np.empty(_BELIEF_ROOM, EXAMPLE)
    session = sessions[0]
    session["rng"]["state"] = branch(key, 0)
    session["trace"], session["temperature"], session["mirror"] = style
    arguments = (states, sessions, learner.params, seated.handles, np.cumsum(shares) / np.cumsum(shares)[-1], studied)
    python_opponents = PythonOpponents(setup, members, states[:1], session)
    try:
        while (stop := play_on(*arguments)) != HAND_OVER:
            if stop == ILLEGAL_MOVE:
                raise IllegalMove("moved illegally")
            python_opponents.move()
    except Exception as error:
        raise python_opponents.blame(error) from error.__cause__ or error
    finally:
        python_opponents.leave()
    inputs, heads, targets = (session[name][: session["examples"]] for name in ("features", "heads", "targets"))
    if version_of(network) == 1:
        inputs = inputs[:, session["moves"]["version_1_start"] :][:, :VERSION_1_INPUTS]
    hands, points = int(session["hands"]), float(session["points"])
    return Chunk((inputs, heads, targets), studied[: session["belief_examples"]], hands, points)
