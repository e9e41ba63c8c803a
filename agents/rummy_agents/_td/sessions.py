"""One session of a learner's play: a few thousand examples, under one set of rules, against a league."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple, TypeAlias

import numpy as np

from rummy_agents._beliefs.learning import EXAMPLE
from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.driver import Driver
from rummy_agents._core.faults import AgentError, IllegalMove
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._core.play_loop import CALLER, HAND_OVER, ILLEGAL_MOVE, PAUSED
from rummy_agents._core.process import Processes
from rummy_agents._core.seating import blamed
from rummy_agents._td.agent import value_policy
from rummy_agents._td.examples import SESSION
from rummy_agents._td.fitting import Examples
from rummy_agents._td.network import ValueNetwork
from rummy_agents._td.self_play import ENOUGH, NEW_GAME, gather_examples
from rummy_agents._td.settings import Tuning
from rummy_env._game.setup import Setup
from rummy_env._kernel.layout import NOBODY
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

League: TypeAlias = Sequence[tuple[Agent | ValueNetwork, float]]  # each opponent, with its share of the seats

_NOT_COMPILED = CompiledPolicy(0, np.zeros(1), np.dtype(np.int8))
_ROW = np.zeros(1, np.int64)  # the driver's only game
_COLUMNS = ("head", "targets", "weight")
_BELIEF_ROOM = 16_384


class Experience(NamedTuple):
    """`points` are the learner's total against the league."""

    singles: Examples
    pairs: Examples
    belief_examples: np.ndarray
    hands: int
    points: float


def _policy(member: Agent | ValueNetwork, rules: Rules, learner: ValueNetwork) -> CompiledPolicy:
    """The learner stands in for an agent that does not play the rules drawn by `other_rules`."""
    if isinstance(member, ValueNetwork):
        return value_policy(member.params, rules.family)._compiled(rules, {})
    try:
        member._check(rules)
    except AgentError:
        return _policy(learner, rules, learner)
    return member._compiled(rules) or _NOT_COMPILED


def play_session(
    rules: Rules, network: ValueNetwork, league: League, tuning: Tuning, key: int, processes: Processes | None
) -> Experience:
    """Compiled opponents move inside `gather_examples`. It stops for any others, which a driver seats and asks."""
    setup, (members, shares) = Setup(rules, match=True), zip(*league, strict=True)
    learner, *policies = (_policy(member, rules, network) for member in (network, *members))
    seated = PolicyHandles([policy for policy in policies for _ in range(rules.players)] * 2)
    driven = [member for member, policy in zip(members, policies, strict=True) if not policy.code]
    numbers = np.array([*(driven.index(member) if member in driven else CALLER for member in members), CALLER])
    states, sessions, studied = setup.states(4, key), np.zeros(1, SESSION), np.empty(_BELIEF_ROOM, EXAMPLE)
    session, view = sessions[0], states[0]["live_view"]
    session["rng"]["state"], session["asked"] = branch(key, 0), NOBODY
    for name in ("trace", "temperature", "mirror", "compare"):
        session[name] = getattr(tuning, name)
    arguments = (states, sessions, learner.params, seated.handles, np.cumsum(shares) / np.cumsum(shares)[-1], studied)

    def play() -> int:
        try:
            if (stop := gather_examples(*arguments)) == ILLEGAL_MOVE:
                raise IllegalMove("moved illegally")
        except Exception as error:
            handle = session["seating"][seat := int(view["mover"] if session["asked"] == NOBODY else session["asked"])]
            if session["in_play"] and handle != CALLER and isinstance(agent := members[handle // rules.players], Agent):
                raise blamed(agent.name, seat, error) from error
            raise
        return stop

    with closing(Driver(setup, states[:1], driven, agents_key(key), processes)) as driver:
        while (stop := play()) != ENOUGH:
            if stop == NEW_GAME:
                driver.seat(_ROW, numbers[session["seating"][: rules.players] // rules.players])
            elif stop == PAUSED:
                driver.move(_ROW)
            elif stop == HAND_OVER:
                driver.deal_on(_ROW)
    singles, pairs = (
        Examples(rows["features"][:, : network.value.widths[0]], *(rows[name] for name in _COLUMNS))
        for rows in (session["singles"][: session["examples"]], session["pairs"][: 2 * session["comparisons"]])
    )
    beliefs = studied[: session["belief_examples"]]
    return Experience(singles, pairs, beliefs, int(session["hands"]), float(session["points"]))
