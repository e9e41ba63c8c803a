"""Putting a user's agent under a time limit, and choosing what follows its illegal moves."""

import copy

import cloudpickle

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError, one_line
from rummy_agents._core.hosted import HostedAgent
from rummy_agents._core.process import TIME_LIMIT, checked_time_limit
from rummy_env._base.errors import unknown

ON_ILLEGAL = ("stop", "forfeit", "retry", "random")


def refereed(agent: Agent, time_limit: float | None = None, on_illegal: str | None = None) -> Agent:
    """The agent with a time limit and a rule for illegal moves. A shipped agent needs neither, and is unchanged.

    Args:
        time_limit: the seconds that it has for each move. None leaves it the limit that it has, if any.
        on_illegal: `retry` and `random` are settled by its `Seat`. After `stop` and `forfeit` the seat raises an
            AgentError, and the caller decides what follows. None leaves the agent's own setting.
    """
    if on_illegal not in (None, *ON_ILLEGAL):
        raise AgentError(unknown("on_illegal", on_illegal, ON_ILLEGAL))
    if time_limit is not None:
        checked_time_limit(time_limit)
    if agent._is_shipped_code:
        return agent
    needs_a_worker = time_limit and not agent._time_limit and not isinstance(agent, HostedAgent)
    agent = _hosted(agent) if needs_a_worker else copy.copy(agent)
    agent._time_limit = time_limit or agent._time_limit
    agent._on_illegal = "stop" if on_illegal == "forfeit" else on_illegal or agent._on_illegal
    agent._moves_singly |= time_limit is not None or agent._on_illegal != "stop"
    return agent


def timed(agent: Agent, seconds: float | None, on_illegal: str | None = None) -> Agent:
    """The agent as a contest seats it: in processes of its own, and always under a time limit.

    With no limit given it has the usual one, and a policy or a network keeps its speed: it is timed move by move only
    where a whole hand or a whole batch has passed that limit.
    """
    agent = refereed(agent, seconds, on_illegal)
    if not agent._is_shipped_code and not agent._time_limit:
        moves_singly, agent = agent._moves_singly, refereed(agent, TIME_LIMIT)
        agent._moves_singly = moves_singly
    return agent


def _hosted(agent: Agent) -> HostedAgent:
    try:
        cloudpickle.dumps(agent)
    except Exception as error:
        advice = "make that in its constructor and pass the class, or name the bot by its file"
        raise AgentError(f"{agent.name} cannot be sent to a process of its own ({one_line(error)}): {advice}") from None
    return HostedAgent.of(agent)
