"""Thousands of games at once, with every seat played by the caller."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from gymnasium import spaces

from rummy_env._base.checks import is_number, whole_number
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.cards import CODES, parse_cards
from rummy_env._rules.options import GameLike, rules
from rummy_env.envs._encode import drive
from rummy_env.envs._layout import checked_flag
from rummy_env.envs._observer import PADDING, Buffers, History, Observer
from rummy_env.envs._rewards import Reward, Rewards, Shaping
from rummy_env.envs._tables import MAX_ENVS, Tables, action_ids

Rows: TypeAlias = Any  # row numbers, a slice or a flag for each row; None for all
Beliefs: TypeAlias = Sequence[Mapping[str, float]]  # for each seat, the chance that it holds each card


@dataclass(frozen=True, eq=False)
class BatchStep:
    """A row for each game asked about. With `autoreset`, one that has just ended shows the start of its next episode.

    Attributes:
        seat: the seat to move, or -1 in a game that is over.
        observation, action_mask: those of that seat; in a game that is over, of the seat that ended it.
        history, hidden_hands, stock: the same seat's, if the batch was made with `history` and `hidden`.
        rewards: what the last move paid to each seat, of shape (games, players).
        illegal: whether the last action was illegal, and a random move was made in its place.
    """

    observation: np.ndarray
    action_mask: np.ndarray
    seat: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    illegal: np.ndarray
    _over: np.ndarray = field(repr=False)  # the rows that ended, and for each of them:
    _last_movers: np.ndarray = field(repr=False)
    _finals: dict[str, np.ndarray] = field(repr=False)  # what each seat saw, one after another
    history: np.ndarray | None = None
    hidden_hands: np.ndarray | None = None
    stock: np.ndarray | None = None

    @property
    def done(self) -> np.ndarray:
        """Whether each game was terminated or truncated."""
        return self.terminated | self.truncated

    def _by_seat(self, finals: np.ndarray) -> np.ndarray:
        return finals.reshape(len(self._over), self.rewards.shape[1], *finals.shape[1:])

    def _for_all(self, finals: np.ndarray, elsewhere: int) -> np.ndarray:
        whole = np.full((len(self.seat), *finals.shape[1:]), elsewhere, finals.dtype)
        whole[self._over] = finals
        return whole

    @cached_property
    def final_observations(self) -> np.ndarray:
        """How every seat saw the end of an episode, of shape (games, players, size); zeros where none ended."""
        return self._for_all(self._by_seat(self._finals["observation"]), 0)

    @cached_property
    def final_observation(self) -> np.ndarray:
        """How the seat that ended an episode saw its end; zeros where none ended."""
        finals = self._by_seat(self._finals["observation"])
        return self._for_all(finals[np.arange(len(finals)), self._last_movers], 0)

    @cached_property
    def final_histories(self) -> np.ndarray | None:
        """The `history` that goes with `final_observations`; padding where no episode ended."""
        return None if self.history is None else self._for_all(self._by_seat(self._finals["history"]), PADDING)


def _holdings(view: View, beliefs: Beliefs) -> tuple[np.ndarray, np.ndarray]:
    """By seat: the chance that it has any one unseen copy of each card, and how many of its cards are hidden."""
    players = view.rules.players
    if not isinstance(beliefs, Sequence) or [isinstance(each, Mapping) for each in beliefs] != [True] * players:
        wanted = f"a dict from cards to chances for each of {players} seats, as rummy_agents.beliefs(view) returns"
        raise RummyError(f"beliefs must be {wanted}, not {quoted(beliefs)}")
    holds = np.zeros((players, max(CODES.values()) + 1), np.float32)
    for seat, chances in enumerate(beliefs):
        for card, chance in chances.items():
            if not is_number(chance) or not 0 <= chance <= 1:
                raise RummyError(f"the chance that seat {seat} holds {card} must be from 0 to 1, not {quoted(chance)}")
            for name in [card] if card in CODES else parse_cards([card]):
                holds[seat, CODES[name]] = chance
    copies = np.maximum(np.bincount(drive.unseen_cards(view._records), minlength=holds.shape[1]), 1)
    holds = (1 - (1 - holds) ** (1 / copies)).astype(np.float32)
    hidden = np.subtract(view.hand_sizes, [len(known) for known in view.known]) * (np.arange(players) != view.seat)
    for seat, known in enumerate(view.known):  # its certain chance says nothing of a known card's other copies
        holds[seat, [CODES[card] for card in known]] = hidden[seat] / (hidden.sum() + view.stock_size or 1)
    return holds, hidden


class BatchEnv:
    """`num_envs` games that move in step. The keywords are those of `env`, and these two.

    A method's `rows` picks some games, by their numbers, a slice or a flag for each. Its other arguments and its
    result then have an entry for each game picked.

    Args:
        autoreset: whether a game restarts in the step that ends it. If not, it stays over, and ignores its actions.
        compact: whether observations are bytes, which `layout.expand` turns into the usual ones.
    """

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1024,
        *,
        seed: int | None = None,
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
        autoreset: bool = True,
        compact: bool = False,
    ) -> None:
        self._setup = setup = Setup(rules(game, players=players), match, melding, contract)
        self._observer = Observer(setup, features, history, hidden, compact)
        self._rewards, self._autoreset = Rewards(setup, reward, shaping, gamma), checked_flag("autoreset", autoreset)
        self._tables = Tables(setup, num_envs, seed, illegal)
        self.rules, self.num_envs, self.layout = setup.rules, len(self._tables.rows), self._observer.layout
        self.single_observation_space = self._observer.spaces()["observation"]
        self.single_action_space: spaces.Discrete = spaces.Discrete(setup.action_count)
        self._has_begun = self._has_foreign_seeds = False
        self._potentials = np.zeros((self.num_envs, self.rules.players))
        self._movers_seats = np.full(self.num_envs, NOBODY)  # as the observer is asked for them
        self._spare: BatchEnv | None = None

    @classmethod
    def from_games(cls, games: Iterable[Game], *, autoreset: bool = False, **options: Any) -> Self:
        """A batch with a copy of each game as it stands, and the same cards to come. `observe` shows it."""
        listed = list(games) if isinstance(games, Iterable) else []
        if not listed or not all(isinstance(game, Game) for game in listed):
            raise RummyError(f"from_games needs a list of one Game or more, not {quoted(games)}")
        batch = cls._like(listed[0]._setup, len(listed), autoreset, options)
        rows = batch._tables.rows
        for row, game in enumerate(listed):
            batch._check_setup(game._setup, f"game {row}")
            if autoreset and game.is_over:
                raise RummyError(f"game {row} is over, which a batch allows only with autoreset=False")
            drive.copy_states(game._state, rows[:1], batch._tables.states, rows[row : row + 1])
        batch._loaded(rows)
        return batch

    @classmethod
    def from_view(
        cls, view: View, num_envs: int, beliefs: Beliefs | None = None, *, autoreset: bool = False, **options: Any
    ) -> Self:
        """A batch of worlds that fit a view, as `sample` draws them. `observe` shows it."""
        if not isinstance(view, View):
            raise RummyError(f"from_view needs a View, such as game.view(seat), not {quoted(view)}")
        batch = cls._like(view._setup, num_envs, autoreset, options)
        batch.sample(view, beliefs)
        return batch

    @classmethod
    def _like(cls, setup: Setup, num_envs: int, autoreset: bool, options: dict[str, Any]) -> Self:
        given: dict[str, Any] = {"match": setup.match, "melding": setup.melding, "contract": setup.contract}
        for name in options.keys() & {"players", *given}:
            raise RummyError(f"{name} cannot be given here: the batch takes it from the game")
        return cls(setup.rules, num_envs, autoreset=autoreset, **given, **options)

    def _check_setup(self, setup: Setup, what: str) -> None:
        if setup is not self._setup and setup != self._setup:
            for name in ("rules", "match", "melding"):
                if (theirs := getattr(setup, name)) != (ours := getattr(self._setup, name)):
                    raise RummyError(f"{what} has {name}={theirs!r}, and the batch has {name}={ours!r}")

    def reset(self, seed: int | None = None, *, out: Buffers | None = None) -> BatchStep:
        """Begin an episode in every game. With a seed, the deals start again from that seed's first."""
        rows = self._tables.rows
        if out is not None:
            self._observer.check_buffers(out, len(rows))
        if seed is not None:
            self._tables.reseed(seed)
        self._begin(rows)
        self._has_begun, self._has_foreign_seeds = True, False
        self._note_potentials(rows)
        return self._shown(rows, self._seats(None, len(rows)), out)

    def step(self, actions: Any, rows: Rows = None, *, out: Buffers | None = None) -> BatchStep:
        """Make one move in every game, or in some.

        Args:
            out: your own arrays for the observations and the masks, to be written in place of new ones.

        Raises:
            IllegalAction: for the first illegal action, unless `illegal="random"`. No game has changed.
        """
        picked = self._picked(rows, distinct=True)
        if out is not None:
            self._observer.check_buffers(out, len(picked))
        return self._moved(picked, action_ids(actions, len(picked)), self._seats(None, len(picked)), out)

    def observe(self, seat: Any = None, rows: Rows = None, *, out: Buffers | None = None) -> BatchStep:
        """The games as they stand, as one `seat` or a seat for each sees them; by default, the seat to move."""
        picked = self._picked(rows)
        if out is not None:
            self._observer.check_buffers(out, len(picked))
        return self._shown(picked, self._seats(seat, len(picked)), out)

    def after_moves(self, seat: Any = None, rows: Rows = None) -> tuple[np.ndarray, np.ndarray, BatchStep]:
        """Try every legal move of every game on a copy, which is never restarted.

        Args:
            seat: who observes the result, as for `observe`; by default, whoever is then to move.

        Returns:
            For each move: its game's place among `rows`, its action id, and what `step` would return.
        """
        picked = self._picked(rows)
        seats, places = self._seats(seat, len(picked)), np.arange(len(picked))
        places = places.repeat(self._tables.views["legal_count"][picked])
        if len(places) > MAX_ENVS:
            raise RummyError(f"these games have {len(places):,} moves, and the limit is {MAX_ENVS:,}: give fewer rows")
        drive.list_moves(self._tables.states, picked, actions := np.empty(len(places), np.int64))
        copies = self._copies(picked[places])
        return places, actions, copies._moved(copies._tables.rows[: len(places)], actions, seats[places], None)

    def copy_rows(self, source: Rows, target: Rows) -> None:
        """Make each `target` row a copy of its `source` row as that was before the call. One source may serve all."""
        sources, targets = self._picked(source), self._picked(target, distinct=True)
        if len(sources) not in (1, len(targets)):
            raise RummyError(f"give one source, or one for each of {len(targets)} targets, not {len(sources)}")
        origin, sources = self, np.resize(sources, len(targets))
        if np.isin(sources, targets[sources != targets]).any():
            origin, sources = self._copies(sources), np.arange(len(targets))
        drive.copy_states(origin._tables.states, sources, self._tables.states, targets)
        self._potentials[targets] = origin._potentials[sources]

    def sample(self, view: View, beliefs: Beliefs | None = None, rows: Rows = None) -> None:
        """Make each game a world of its own that fits all that a view's seat knows.

        Args:
            beliefs: for each seat, the chance that it holds each card, as `rummy_agents.beliefs(view)` gives them.
                By default, the worlds are drawn evenly.
        """
        tables = self._tables
        picked = tables.rows if rows is None else self._picked(rows, distinct=True)
        if not isinstance(view, View):
            raise RummyError(f"sample needs a View, such as game.view(seat), not {quoted(view)}")
        self._check_setup(view._setup, "the view")
        if self._autoreset and view.mover is None:
            raise RummyError("the view's hand is over, which a batch allows only with autoreset=False")
        holds, hidden = (np.empty((0, 0), np.float32), picked[:0]) if beliefs is None else _holdings(view, beliefs)
        drive.sample(view._records, holds, hidden, tables.referee.rng, tables.states, picked)
        self._loaded(picked)

    def random_actions(self, rows: Rows = None) -> np.ndarray:
        """A legal action for every game, drawn evenly; `pass` for one that is over."""
        return self._tables.referee.random_actions(self._tables.states, self._picked(rows))

    def game(self, index: int) -> Game:
        """A copy of one of the games as it stands, to look at or to play on."""
        self._picked(None)
        return self._tables.game(index)

    def _picked(self, rows: Rows, distinct: bool = False) -> np.ndarray:
        if not self._has_begun:
            raise RummyError("call reset() first")
        if rows is None:
            return self._tables.rows
        try:
            index = rows if isinstance(rows, slice | np.ndarray) else np.asarray(rows).tolist()
            picked = np.array(self._tables.rows[index], ndmin=1)
        except (IndexError, TypeError, ValueError):
            picked = np.empty((0, 0), np.int64)
        if picked.ndim != 1:
            wanted = f"numbers below {self.num_envs}, a slice, or a flag for each game"
            raise RummyError(f"rows must be {wanted}, not {quoted(rows)}")
        if distinct and (counts := np.bincount(picked, minlength=1)).max() > 1:
            raise RummyError(f"row {counts.argmax()} is given more than once")
        return picked

    def _seats(self, seat: Any, count: int) -> np.ndarray:
        players = self.rules.players
        if seat is None and count <= len(self._movers_seats):
            return self._movers_seats[:count]
        if not isinstance(seat, np.ndarray | list | tuple):
            return np.full(count, NOBODY if seat is None else whole_number("seat", seat, 0, players - 1))
        seats = np.asarray(seat)
        if seats.shape != (count,) or not np.isin(seats, range(NOBODY, players)).all():
            raise RummyError(f"seat must be from 0 to {players - 1}, or one for each of {count} games: {quoted(seat)}")
        return seats.astype(np.int64)

    def _copies(self, rows: np.ndarray) -> "BatchEnv":
        """A batch that is kept to work in, whose first rows are now copies of these."""
        spare = self._spare
        if spare is None or spare.num_envs < len(rows):
            spare = self._spare = copy.copy(self)
            spare.num_envs, spare._autoreset = min(2 * len(rows) + 1, MAX_ENVS), False
            spare._tables = Tables(self._setup, spare.num_envs, 0, "raise")
            spare._potentials = np.zeros((spare.num_envs, self.rules.players))
        drive.copy_states(self._tables.states, rows, spare._tables.states, spare._tables.rows[: len(rows)])
        if self._rewards.is_shaped:
            spare._potentials[: len(rows)] = self._potentials[rows]
        return spare

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spare": None}

    def _loaded(self, rows: np.ndarray) -> None:
        self._has_begun = self._has_foreign_seeds = True
        self._note_potentials(rows)

    def _begin(self, rows: np.ndarray) -> None:
        if self._has_foreign_seeds:  # a game that was loaded would go on to that game's first deal
            self._tables.states["seed"][rows] = self._tables.seed
        self._tables.begin(rows)

    def _every_seat(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        players = self.rules.players
        return rows.repeat(players), np.arange(len(rows) * players) % players

    def _note_potentials(self, rows: np.ndarray) -> None:
        if self._rewards.is_shaped:
            potentials = self._rewards.potentials(self._tables.states, *self._every_seat(rows))
            self._potentials[rows] = potentials.reshape(len(rows), self.rules.players)

    def _moved(self, rows: np.ndarray, actions: np.ndarray, seats: np.ndarray, out: Buffers | None) -> BatchStep:
        tables, observer, count = self._tables, self._observer, len(rows)
        live = slice(None) if self._autoreset else tables.movers[rows] != NOBODY
        illegal, rewards = np.zeros(count, np.bool_), np.zeros((count, self.rules.players), np.float32)
        actions[live], illegal[live] = tables.made_legal(moving := rows[live], actions[live])
        movers = np.empty(count, np.int64)
        observations, masks = observer(tables.states, rows, seats, out, (actions, movers))
        ended = (movers == drive.ENDED).nonzero()[0]  # these are places among `rows`, as are those `over`
        if len(ended):
            rewards[ended] = self._rewards.of_hands(tables.states, rows[ended])
        over = ended[np.isin(rows[ended], tables.deal_on(rows[ended]))] if self._setup.match else ended
        ending = self._ending(rows, over, over if self._autoreset else np.flatnonzero(tables.movers[rows] == NOBODY))
        if self._autoreset and len(over):
            self._begin(rows[over])
        if len(ended):
            movers[ended] = tables.movers[dealt := rows[ended]]
            observations[ended], masks[ended] = observer(tables.states, dealt, seats[ended])
        if self._rewards.is_shaped:
            before, done = self._potentials[moving], ending["terminated"] | ending["truncated"]
            self._note_potentials(moving)
            rewards[live] += self._rewards.shaped(before, self._potentials[moving], done[live, None])
        more = observer.extras(tables.states, rows, seats)
        return BatchStep(observations, masks.view(np.bool_), movers, rewards, illegal=illegal, **ending, **more)

    def _ending(self, rows: np.ndarray, over: np.ndarray, stopped: np.ndarray) -> dict[str, Any]:
        """A step's facts about the games that are `over` as of now, and those that are `stopped`, by their places."""
        tables, flags = self._tables, np.zeros((2, len(rows)), np.bool_)
        ending = {"terminated": flags[0], "truncated": flags[1], "_over": over}
        if len(stopped):
            drive.mark_endings(tables.states, rows, stopped, flags)
        return ending | (self._finals(rows[over]) if len(over) else self._no_finals)

    def _finals(self, ended: np.ndarray) -> dict[str, Any]:
        everyone = self._tables.states, *self._every_seat(ended)
        finals = {"observation": self._observer(*everyone)[0]} | self._observer.histories(*everyone)
        return {"_last_movers": self._tables.views["seat"][ended], "_finals": finals}

    @cached_property
    def _no_finals(self) -> dict[str, Any]:
        return self._finals(self._tables.rows[:0])

    def _shown(self, rows: np.ndarray, seats: np.ndarray, out: Buffers | None) -> BatchStep:
        """A step in which nothing moved."""
        asked, movers = (self._tables.states, rows, seats), self._tables.movers[rows]
        observations, masks = self._observer(*asked, out)
        rewards, illegal = np.zeros((len(rows), self.rules.players), np.float32), np.zeros(len(rows), np.bool_)
        more = self._ending(rows, rows[:0], np.flatnonzero(movers == NOBODY)) | self._observer.extras(*asked)
        return BatchStep(observations, masks.view(np.bool_), movers, rewards, illegal=illegal, **more)
