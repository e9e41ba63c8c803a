"""Agents for the games of `rummy_env`: the shipped ones, and the two ways to write your own."""

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError
from rummy_agents._core.knock_rules import knock_rule
from rummy_agents._core.policy import policy
from rummy_agents._envs.making import gym_env, vec_env
from rummy_agents._envs.making import register as _register
from rummy_agents._llm.environment import TextEnv
from rummy_agents._llm.reply import chat_messages, parse_move
from rummy_agents._ppo.importing import import_ppo
from rummy_agents._registry.check import check_agent
from rummy_agents._registry.make import agents, make
from rummy_agents._td.beliefs import beliefs, sample_world

__all__ = [
    "Agent",
    "AgentError",
    "Player",
    "TextEnv",
    "agents",
    "beliefs",
    "chat_messages",
    "check_agent",
    "gym_env",
    "import_ppo",
    "knock_rule",
    "make",
    "parse_move",
    "policy",
    "sample_world",
    "vec_env",
]

_register()
