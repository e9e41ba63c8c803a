"""One session of a learner's play: a few thousand examples, under one set of rules, against a league."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rummy_agents._beliefs.learning import EXAMPLE
from rummy_agents._core.agent import Agent, AgentError, IllegalMove
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._core.play_loop import HAND_OVER, ILLEGAL_MOVE
from rummy_agents._td.agent import value_policy
from rummy_agents._td.network import ValueNetwork
from rummy_agents._td.python_opponents import PythonOpponents
from rummy_agents._td.self_play import SESSION, gather_examples
from rummy_agents._td.settings import Tuning
from rummy_env._game.setup import Setup
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

League: TypeAlias = Sequence[tuple[Agent | ValueNetwork, float]]  # each opponent, with its share of the seats

_PLAYED_BY_PYTHON = CompiledPolicy(0, np.zeros(1), np.dtype(np.int8))
_BELIEF_ROOM = 16_384


class Experience(NamedTuple):
    """`examples` are inputs, heads and targets. `points` are the learner's total against the league."""

    examples: tuple[np.ndarray, ...]
    belief_examples: np.ndarray
    hands: int
    points: float


def _policy(member: Agent | ValueNetwork, rules: Rules, learner: ValueNetwork) -> CompiledPolicy:
    """The learner stands in for an agent that does not play the rules drawn by `other_rules`."""
    if isinstance(member, ValueNetwork):
        return value_policy(lambda _: member.params(), rules.family)._compiled(rules, {})
    try:
        member._check(rules)
    except AgentError:
        return _policy(learner, rules, learner)
    return member._compiled(rules) or _PLAYED_BY_PYTHON


def play_session(rules: Rules, network: ValueNetwork, league: League, tuning: Tuning, key: int) -> Experience:
    setup, learner, (members, shares) = Setup(rules), _policy(network, rules, network), zip(*league, strict=True)
    policies = [_policy(member, rules, network) for member in members]
    seated = PolicyHandles([policy for policy in policies for _ in range(rules.players)])
    states, sessions, studied = setup.states(2, key), np.zeros(1, SESSION), np.empty(_BELIEF_ROOM, EXAMPLE)
    session = sessions[0]
    session["rng"]["state"] = branch(key, 0)
    session["trace"], session["temperature"], session["mirror"] = tuning.trace, tuning.temperature, tuning.mirror
    arguments = (states, sessions, learner.params, seated.handles, np.cumsum(shares) / np.cumsum(shares)[-1], studied)
    python_opponents = PythonOpponents(setup, members, states[:1], session)
    try:
        while (stop := gather_examples(*arguments)) != HAND_OVER:
            if stop == ILLEGAL_MOVE:
                raise IllegalMove("moved illegally")
            python_opponents.move()
    except Exception as error:
        raise python_opponents.blame(error) from error.__cause__ or error
    finally:
        python_opponents.leave()
    examples = tuple(session[name][: session["examples"]] for name in ("features", "heads", "targets"))
    return Experience(examples, studied[: session["belief_examples"]], int(session["hands"]), float(session["points"]))
