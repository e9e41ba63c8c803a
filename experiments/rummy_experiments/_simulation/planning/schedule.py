"""Who sits where for which deals, and how that work is cut into chunks.

A sample is one deal, or one match's deals, played in every rotation of one circular order of the agents. Successive
samples go through all such orders, since rotation alone would leave each agent with the same neighbours.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt, SerializationInfo

from rummy_agents._core.agent import Agent
from rummy_agents._core.referee import refereed
from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RulesError, RummyError
from rummy_env._game.setup import Setup, match_hands
from rummy_env._game.totals import TotalsLike, checked_totals
from rummy_env._rules.options import GameLike, Rules, named_rules, rules
from rummy_experiments._options.models import MAX_GAMES, OnIllegal

AgentsLike: TypeAlias = Sequence[AgentLike] | Mapping[str, AgentLike]

_CHUNK_MICROSECONDS = 130_000
_MAX_CHUNK_HANDS = 1_000_000  # were every match to run its full length
_HANDS_TO_A_TARGET = 10  # in a usual match that is played to one
_LUCK_MICROSECONDS = 200  # a hand, for each player


class Entrant(BaseModel):
    """An agent as a result names it. Nothing is ever built from this but a shipped agent, on request."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    spec: str | None
    fingerprint: str
    version: int | None = None  # of a shipped agent

    @classmethod
    def of(cls, agent: Agent, played: Rules) -> "Entrant":
        return cls(name=agent.name, spec=agent.spec, fingerprint=agent._fingerprint_for(played), version=agent.version)


def as_entrant(agent: Agent, info: SerializationInfo) -> Entrant:
    """Writes an agent to a manifest. The context of serialisation is the game's `Rules`."""
    assert isinstance(info.context, Rules)
    return Entrant.of(agent, info.context)


class Schedule(BaseModel):
    """One table's whole run, as plain data."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    rules: dict[str, Any]
    agents: tuple[Entrant, ...]
    seed: NonNegativeInt
    match: bool
    samples: PositiveInt
    chunk_samples: PositiveInt
    records: NonNegativeInt  # the first so many games are recorded
    luck: bool = False
    on_illegal: OnIllegal | None = None  # None leaves each agent's own setting
    time_limit: float | None = None  # as does this
    totals: tuple[float, ...] = ()  # the score at which each place starts a match, if not 0

    @cached_property
    def setup(self) -> Setup:
        return Setup(named_rules(self.game, self.rules), self.match)

    @property
    def players(self) -> int:
        return self.setup.rules.players

    @property
    def agent_at(self) -> list[int]:
        """The agent at each place. The second of two agents fills a larger table."""
        return [min(place, len(self.agents) - 1) for place in range(self.players)]

    @property
    def orders(self) -> np.ndarray:
        """A row for each circular order of the places."""
        return _orders(self.players, len(self.agents))

    @property
    def samples_an_order(self) -> int:
        """How long an order is kept: it must meet every contract."""
        return _samples_an_order(self.setup)

    @property
    def games(self) -> int:
        """The hands, or the matches, to be played."""
        return self.samples * self.players

    @property
    def chunks(self) -> int:
        return math.ceil(self.samples / self.chunk_samples)

    def chunk(self, number: int) -> range:
        """The samples of a chunk."""
        return range(number * self.chunk_samples, min((number + 1) * self.chunk_samples, self.samples))

    def seating(self, sample: int, rotation: int) -> list[int]:
        """The place that sits in each seat."""
        return self.seatings(np.array([sample]), np.array([rotation]))[0].tolist()

    @property
    def head_starts(self) -> np.ndarray:
        return np.array(self.totals or [0.0] * self.players)

    def seatings(self, samples: np.ndarray, rotations: np.ndarray) -> np.ndarray:
        """A row for each of many games, as `seating` gives it."""
        orders, seats = self.orders, np.arange(self.players)
        return orders[samples[:, None] // self.samples_an_order % len(orders), seats - rotations[:, None]]


@cache
def _orders(players: int, agents: int) -> np.ndarray:
    others = itertools.permutations(range(1, players)) if agents == players else [range(1, players)]
    return np.array([(0, *order) for order in others], np.int64)


def _samples_an_order(setup: Setup) -> int:
    return 1 if setup.match else len(setup.rules.contracts) or 1


def longest_game(setup: Setup) -> int:
    """The most hands that one game can have."""
    return match_hands(setup.rules) if setup.match else 1


@dataclass
class Table:
    """A schedule with its agents: all that a worker needs."""

    schedule: Schedule
    agents: tuple[Agent, ...]

    def seated(self, sample: int, rotation: int) -> list[Agent]:
        """The agent in each seat of one game."""
        return [self.agents[self.schedule.agent_at[place]] for place in self.schedule.seating(sample, rotation)]

    @property
    def is_slow(self) -> bool:
        """Whether an agent's moves are too costly to be asked for twice, as a language model's are."""
        return any(agent._is_slow for agent in self.agents)

    @property
    def moves_singly(self) -> bool:
        """Whether a move must pass through its `Seat`, to be timed, asked for again or scored as a forfeit."""
        may_forfeit = self.schedule.on_illegal == "forfeit"
        return any(agent._moves_singly or (may_forfeit and not agent._is_shipped_code) for agent in self.agents)

    def files(self) -> dict[str, dict[str, str]]:
        """The files that each user's bot has been seen to use so far."""
        return {agent.name: dict(agent._files.digests) for agent in self.agents if agent._files}

    def changed(self, **fields: Any) -> "Table":
        """The table with some fields of its schedule changed."""
        return Table(self.schedule.model_copy(update=fields), self.agents)


def made_agents(agents: AgentsLike) -> list[Agent]:
    if isinstance(agents, Mapping):
        return [make(agent)._labelled(str(label)) for label, agent in agents.items()]
    if isinstance(agents, str) or not isinstance(agents, Sequence):
        raise RummyError("agents must be a list, or a dict from labels to agents")
    return [make(agent) for agent in agents]


def rules_for(game: GameLike, agents: int, players: int | None) -> Rules:
    """The rules for a table of so many agents, whose number is that of the players unless one has been chosen."""
    played = rules(game, players=players)
    if agents < 2:
        raise RulesError(f"a table needs at least two agents, not {agents}")
    if "players" not in played.chosen and not agents == 2 < played.spec.players[0]:
        played = rules(played, players=agents)
    if agents not in (2, played.players):
        raise RulesError(f"{agents} agents cannot fill {played.players} seats: give one for each seat, or just two")
    return played


def check_size(hands: int | None, matches: int | None) -> int:
    """The number of games, of which exactly one kind must be given."""
    if hands and matches:
        raise RummyError("give the number of hands or the number of matches, and not both")
    if not (games := hands or matches):
        raise RummyError("give the number of hands or the number of matches, as in --hands 1000")
    return games


def plan(
    game: GameLike,
    agents: AgentsLike,
    *,
    hands: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    seed: int = 0,
    records: int | Literal["all"] = 0,
    luck: bool = False,
    on_illegal: OnIllegal | None = None,
    time_limit: float | None = None,
    totals: TotalsLike | None = None,
) -> Table:
    """Check all that can be checked before a card is dealt, and round the count up to whole cycles of seats."""
    made = [
        refereed(agent, time_limit, on_illegal) if time_limit or on_illegal else agent for agent in made_agents(agents)
    ]
    played = rules_for(game, len(made), players)
    games, setup = check_size(hands, matches), Setup(played, match=hands is None)
    if totals is not None and not setup.match:
        raise RummyError("totals are a match's score, so give the number of matches and not of hands")
    for agent in made:
        agent._check(played)

    cycle = len(_orders(played.players, len(made))) * _samples_an_order(setup)
    samples = math.ceil(games / (cycle * played.players)) * cycle
    longest = longest_game(setup)
    usual = min(longest, _HANDS_TO_A_TARGET) if played.target or played.pool else longest
    hand_cost = sum(made[min(place, len(made) - 1)]._microseconds(played) for place in range(played.players))
    hand_cost += luck * _LUCK_MICROSECONDS * played.players
    chunk_games = min(_CHUNK_MICROSECONDS / (hand_cost * usual), _MAX_CHUNK_HANDS / longest)
    recorded = samples * played.players if records == "all" else whole_number("records", records, 0, MAX_GAMES)
    if any(agent._is_slow for agent in made):  # each deal is stored as it ends, and is never played again
        chunk_games, recorded = 1, MAX_GAMES
    schedule = Schedule(
        game=played.name,
        rules=played.options,
        agents=tuple(Entrant.of(agent, played) for agent in made),
        seed=seed,
        match=setup.match,
        samples=samples,
        chunk_samples=max(1, int(chunk_games / played.players)),
        records=recorded,
        on_illegal=on_illegal,
        time_limit=time_limit,
        luck=luck,
        totals=() if totals is None else checked_totals(totals, played),
    )
    return Table(schedule, tuple(agent._for_run() for agent in made))
