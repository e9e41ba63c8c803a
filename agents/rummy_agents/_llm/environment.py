"""The text environment, in which a language model is trained or tried at many tables at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rummy_agents._envs.learner_seats import LearnerSeats
from rummy_agents._envs.opponents import OpponentsLike
from rummy_agents._llm.reply import Messages, chat_messages, parse_move
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import IllegalAction, RummyError, quoted
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.view import View
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.options import GameLike
from rummy_env.envs._rewards import Reward, Shaping


class TextStep(NamedTuple):
    """What `TextEnv.reset` and `step` return.

    Attributes:
        games: the numbers of the games that are not over.
        prompts: for each of those, the `chat_messages` that ask for the model's move.
        rewards: for every game, what was paid since the last step.
        terminated, truncated: for every game, whether it is over, by the rules or by their `turn_limit`.
        refusals: by game, why its reply was not a legal move. A random one was played in its place.
        hidden_hands, stock: with `hidden=True`, the cards that the model cannot see, for each of `games`.
    """

    games: list[int]
    prompts: list[Messages]
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    refusals: dict[int, str]
    hidden_hands: np.ndarray | None = None
    stock: np.ndarray | None = None


class TextEnv:
    """Many games in which a language model has one seat. It is asked, and understood, as the `llm` agent is.

    A forced move is made without asking. A game that is over waits for `reset`, so each batch is of whole episodes.
    `opponents` and the keywords mean what they do in `gym_env`.

    Args:
        instructions: text added to the rules in each prompt.
    """

    def __init__(
        self,
        game: GameLike,
        opponents: OpponentsLike = "greedy",
        num_envs: int = 1,
        *,
        instructions: str = "",
        seed: int | None = None,
        seat: int | None = None,
        players: int | None = None,
        match: bool = False,
        contract: int | None = None,
        hidden: bool = False,
        reward: Reward = "score",
        shaping: Shaping = 0.0,
        illegal: str = "random",
    ) -> None:
        table: dict[str, Any] = {"seed": seed, "seat": seat, "players": players, "match": match, "contract": contract}
        table |= {"hidden": hidden, "reward": reward, "shaping": shaping, "illegal": illegal}
        self._seats = LearnerSeats(game, opponents, num_envs, **table)
        self.rules, self.num_envs, self._instructions = self._seats.setup.rules, len(self._seats.rows), instructions
        self._terminated, self._truncated = np.zeros((2, self.num_envs), np.bool_)
        self._asked: dict[int, View] = {}  # by game

    def reset(self, seed: int | Sequence[int] | None = None) -> TextStep:
        """Begin a new episode in every game. With a list of seeds, games that have the same one get the same deal."""
        self._seats.reset(seed, [None] * self.num_envs)
        self._terminated[:] = self._truncated[:] = False
        self._asked = {game: self._seats.view(game) for game in range(self.num_envs)}
        return self._after({}, {})

    def step(self, replies: Sequence[str]) -> TextStep:
        """Play the move in each reply, and the opponents' moves. Give a reply for each of the last step's prompts."""
        if not self._asked:
            raise RummyError("no game is in play: call reset()")
        if not isinstance(replies, list | tuple | np.ndarray) or len(replies) != len(self._asked):
            raise RummyError(f"step needs a list of {len(self._asked)} replies, one a prompt, not {quoted(replies)}")
        tables, moves, refusals = self._seats.tables, dict[int, ActionLike](), {}
        for (game, view), reply in zip(self._asked.items(), replies, strict=True):
            try:
                moves[game] = parse_move(reply, view)
            except IllegalAction as refusal:
                if tables.referee.raises:
                    raise IllegalAction(f"game {game}: {refusal}") from None
                refusals[game] = str(refusal)
        at_random = tables.referee.random_actions(tables.states, np.array(list(refusals), np.int64))
        return self._after(moves | dict(zip(refusals, at_random.tolist(), strict=True)), refusals)

    def _after(self, moves: dict[int, ActionLike], refusals: dict[int, str]) -> TextStep:
        """Make these legal moves, and then all those that are forced."""
        rewards = self._play(moves) if moves else np.zeros(self.num_envs)
        while forced := {
            game: legal[0] for game, view in self._asked.items() if len(legal := view.legal_actions()) == 1
        }:
            rewards += self._play(dict(forced))
        prompts = [chat_messages(view, self._instructions) for view in self._asked.values()]
        games, endings = list(self._asked), (self._terminated.copy(), self._truncated.copy())
        hidden = {name: cards[games] for name, cards in self._seats.hidden_cards().items()}
        return TextStep(games, prompts, rewards, *endings, refusals, **hidden)

    def _play(self, moves: dict[int, ActionLike]) -> np.ndarray:
        """Moves go through a `Game`, since melds that the model chose have no action id."""
        seats = self._seats
        for number, move in moves.items():
            if seats.tables.movers[number] != NOBODY:  # or else it ended before the model's first move
                game = Game._around(seats.setup, seats.tables.states[number : number + 1])
                game._deals_on = False
                game.play(move)
        moved = seats.respond(np.array(sorted(moves)))
        self._terminated |= moved.terminated
        self._truncated |= moved.truncated
        self._asked |= {game: seats.view(game) for game in moves}
        for game in moved.over.tolist():
            del self._asked[game]
        return moved.rewards

    def view(self, game: int) -> View:
        """What the model's seat knows in one game."""
        return self._seats.view(whole_number("game", game, 0, self.num_envs - 1))

    def close(self) -> None:
        """End any processes that the opponents hold."""
        self._seats.opponents.close()
