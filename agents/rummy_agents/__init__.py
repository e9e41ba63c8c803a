"""Agents for the games of `rummy_env`: the shipped ones, and the two ways to write your own."""

from rummy_agents._agent import Agent, AgentError, Player
from rummy_agents._beliefs.public import beliefs, sample_world
from rummy_agents._conformance import check_agent
from rummy_agents._envs.making import gym_env, vec_env
from rummy_agents._envs.making import register as _register
from rummy_agents._knocking.knocks import knock_rule
from rummy_agents._make import agents, make
from rummy_agents._policy import policy
from rummy_agents._ppo.importing import import_ppo

__all__ = [
    "Agent",
    "AgentError",
    "Player",
    "agents",
    "beliefs",
    "check_agent",
    "gym_env",
    "import_ppo",
    "knock_rule",
    "make",
    "policy",
    "sample_world",
    "vec_env",
]

_register()
