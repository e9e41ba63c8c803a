"""The PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import IllegalAction, RummyError, unknown
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry
from rummy_env._kernel.layout import TRUNCATED
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import GameLike, rules
from rummy_env.envs._layout import VERSION
from rummy_env.envs._observer import History, Observer, box
from rummy_env.envs._rendering import METADATA, checked_mode, rendered
from rummy_env.envs._rewards import Reward, Rewards, Shaping
from rummy_env.envs._tables import Referee, deal_cycle

_THE_ROW = np.zeros(1, np.int64)
_COLUMNS = {code: column for column, code in enumerate(CODES.values())}


def env(
    game: GameLike,
    *,
    players: int | None = None,
    match: bool = False,
    melding: str = "auto",
    contract: int | None = None,
    features: bool = False,
    history: History = False,
    hidden: bool = False,
    reward: Reward = "score",
    shaping: Shaping = 0.0,
    gamma: float = 1.0,
    illegal: str = "raise",
    render_mode: str | None = None,
) -> "RummyEnv":
    """A PettingZoo AEC environment, whose agents are `player_0`, `player_1` and so on.

    Args:
        match: whether an episode is a whole match, or one hand.
        contract: the Kentucky hand to play. By default, episodes go through them all.
        features: whether observations end with the meld-aware features.
        history: whether each observation comes with the hand's events so far; or how many of the last.
        hidden: whether `infos` has the cards that each seat cannot see, as targets to learn.
        reward: `score`, `win`, `kitty`, or a function of (outcome, seat) that is called after each hand.
        shaping: a weight on the built-in potential, or your own potential, as a function of a view.
        gamma: the learner's discount, which only shaping uses.
        illegal: `raise`, or `random` to make a random legal move in place of an illegal one.
        render_mode: `ansi`, `human` or `rgb_array`.
    """
    setup = Setup(rules(game, players=players), match, melding, contract)
    observer = Observer(setup, features, history, hidden, fixed_shapes=True)
    rewards = Rewards(setup, reward, shaping, gamma)
    return RummyEnv(setup, observer, rewards, Referee(setup, illegal), checked_mode(render_mode))


class RummyEnv(AECEnv):
    """Made by `env`. `game` is the `Game` in play: read it, and make moves through `step`."""

    def __init__(
        self, setup: Setup, observer: Observer, rewards: Rewards, referee: Referee, render_mode: str | None
    ) -> None:
        self._setup, self._observer, self._rewards, self._referee = setup, observer, rewards, referee
        self.rules, self.layout, self.render_mode = setup.rules, observer.layout, render_mode
        self.metadata = METADATA | {"name": f"rummy/{self.rules.name}-v{VERSION}", "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.agents: list[str] = []
        self._seats = {agent: np.array([seat]) for seat, agent in enumerate(self.possible_agents)}
        actions = setup.action_count
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(**observer.spaces(), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }
        self.state_space = box(self.rules.players * self.layout.size + self.layout.cards)
        self._game: Game | None = None
        self._episode = 0

    @property
    def game(self) -> Game:
        if self._game is None:
            raise RummyError("call reset() first")
        return self._game

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Begin the next episode or, with a seed, its first. `options={"deal": deal}` chooses the cards."""
        afresh = seed is not None or self._game is None
        seed, episode = (checked_seed(seed), 0) if afresh else (self.game.seed, self._episode + 1)
        game = Game._at(self._setup, seed, episode, episode % deal_cycle(self._setup))
        if options and options.get("deal") is not None:
            game._stack(options["deal"])
            game = Game._around(self._setup, game._state, from_the_deal=True)
        game._deals_on = False  # each hand is paid for before the next is dealt
        if afresh:
            self._referee.reseed(seed)
        self._game, self._episode = game, episode
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {} if self._referee.raises else {"illegal_actions": 0} for agent in self.agents}
        self._skip_agent_selection = None
        if self._rewards.is_shaped:
            self._potentials = self._all_potentials()
        self._pass_turn()

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.game  # noqa: B018 (it refuses before a reset)
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self.game  # noqa: B018
        return super().agent_iter(max_iter)

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        if agent not in self._seats:
            raise RummyError(unknown("agent", agent, self._seats))
        observations, masks = self._observer(self.game._state, _THE_ROW, self._seats[agent])
        seen = {"observation": observations[0], "action_mask": masks[0]}
        if self._observer.history:
            seen["history"] = self._observer.histories(self.game._state, _THE_ROW, self._seats[agent])["history"][0]
        return seen

    def state(self) -> np.ndarray:
        """Every seat's observation in seat order, then a plane of the stock: 1 / depth of each card's nearest copy."""
        stock = np.zeros(self.layout.cards, np.float32)
        for depth, card in reversed(list(enumerate(self.game._stock.tolist(), start=1))):
            stock[_COLUMNS[card]] = 1 / depth
        return np.concatenate([*(self.observe(agent)["observation"] for agent in self.possible_agents), stock])

    def step(self, action: Any) -> None:
        """Make the selected agent's move, given as an id or as text. An agent that has finished steps with None."""
        game = self.game
        if not self.agents:
            raise RummyError("the episode is over: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise IllegalAction(f"the episode is over, so {agent} must step with None")
            self._was_dead_step(None)
            return
        self._play(agent, action[()] if isinstance(action, np.ndarray) else action)
        self._cumulative_rewards[agent] = 0.0
        if game.is_over or self._rewards.is_shaped:
            self._pay()
        else:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        self._pass_turn()

    def _play(self, agent: str, action: Any) -> None:
        try:
            self.game.play(action)
        except IllegalAction:
            is_id = isinstance(action, int | np.integer) and not isinstance(action, bool)
            if self._referee.raises or not (is_id and 0 <= action < self._setup.action_count):
                raise
            self.game.play(self._referee.substitutes(self.game._state, _THE_ROW, np.array([action]))[0])
            self.infos[agent] = {"illegal_actions": self.infos[agent]["illegal_actions"] + 1}

    def _pay(self) -> None:
        game, paid = self.game, np.zeros(self.rules.players)
        if game.is_over:
            paid += self._rewards.of_hands(game._state, _THE_ROW)[0]
            if game._live["match_over"]:
                cut_off = game._live["ending"] == TRUNCATED and not self._setup.match
                (self.truncations if cut_off else self.terminations).update(dict.fromkeys(self.agents, True))
            else:
                entry.next_hand(game._state)
                game._note_deal()
        if self._rewards.is_shaped:
            before, self._potentials = self._potentials, self._all_potentials()
            paid += self._rewards.shaped(before, self._potentials, game.is_over)
        self.rewards = dict(zip(self.agents, paid.tolist(), strict=True))
        self._accumulate_rewards()

    def _all_potentials(self) -> np.ndarray:
        seats = np.arange(self.rules.players)
        return self._rewards.potentials(self.game._state, np.zeros_like(seats), seats)

    def _pass_turn(self) -> None:
        self.agent_selection = self.possible_agents[self.game.seat or 0]
        for agent in self.agents if self._observer.hidden else ():
            hidden = self._observer.hidden_cards(self.game._state, _THE_ROW, self._seats[agent])
            self.infos[agent] = self.infos[agent] | {name: cards[0] for name, cards in hidden.items()}
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """The game with every hand face up."""
        return rendered(self.game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
