"""Agents for the games of `rummy_env`: the shipped ones, and the two ways to write your own."""

from rummy_agents._agent import Agent, AgentError, Player
from rummy_agents._conformance import check_agent
from rummy_agents._knocking.knocks import knock_rule
from rummy_agents._make import agents, make
from rummy_agents._policy import policy

__all__ = ["Agent", "AgentError", "Player", "agents", "check_agent", "knock_rule", "make", "policy"]
