"""Our games as OpenSpiel games, and OpenSpiel's bots as our agents. It needs `pip install open_spiel`.

Importing this module registers each preset, so that `pyspiel.load_game("rummy_gin_standard(knock_limit=5)")` works.
An episode is one hand. Chance first orders the whole pack, card by card, and then player 0 makes the first move.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

try:
    import pyspiel
    from open_spiel.python import policy, rl_agent, rl_agent_policy
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"{__name__} needs OpenSpiel: pip install open_spiel", name=missing.name) from missing

from rummy_env._base.checks import MAX_SEED
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.deal import Deal, unstacked
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env._rules.presets import PRESETS
from rummy_env.envs._layout import layout_of
from rummy_env.envs._observer import observe

__all__ = ["BotAgent", "load_game"]

_CARDS = tuple(CODES)  # a chance outcome is an index into these
_NONE = -1  # OpenSpiel's parameters have no None
_MAX_CARD_VALUE = 50
_SAMPLING_TRIES = 500  # to find hidden cards with which another player could have made its move


def _parameters(options: Any) -> dict[str, Any]:
    """The rule options that OpenSpiel's parameters can hold, which is all but a list of contracts."""
    plain = {name: value for name, value in options.items() if isinstance(value, int | float | str | None)}
    return {name: _NONE if value is None else value for name, value in plain.items() if name != "base"}


def _defaults(preset: str) -> dict[str, Any]:
    """A preset's parameters. One that follows from others has no value, which for a word is the empty one."""
    usual = rules(preset).options
    following = [name for name, default in PRESETS[preset].options.items() if callable(default)]
    return _parameters(usual) | {name: "" if isinstance(usual[name], str) else _NONE for name in following}


def _short_name(preset: str) -> str:
    return f"rummy_{preset.replace('-', '_')}"


def _game_type(preset: str, played: Rules | None = None) -> pyspiel.GameType:
    usual, kinds = played or rules(preset), pyspiel.GameType
    ours = {"features": False} | ({"contract": 1} if usual.contracts else {})
    return pyspiel.GameType(
        short_name=_short_name(preset),
        long_name=f"Rummy Lab: {preset}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if usual.scoring == "pay-winner" else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=usual.spec.players[0],
        max_num_players=usual.spec.players[1],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_defaults(preset) | ours,
    )


def _score_bound(played: Rules) -> float:
    """A loose bound on a hand's score: each other player pays double for a hand of dear cards, and every option."""
    amounts = sum(value for value in played.options.values() if isinstance(value, int))
    held = len(played.pack) if played.scoring == "tabled" else played.spec.max_held
    return float(2 * (played.players - 1) * (held * (_MAX_CARD_VALUE + played.joker_penalty) + amounts))


class _RummyGame(pyspiel.Game):
    preset: ClassVar[str]

    def __init__(self, params: dict[str, Any] | None = None, played: Rules | None = None) -> None:
        game_type = _game_type(self.preset)
        defaults, given = game_type.parameter_specification, dict(params or {})
        options = {name: value for name, value in given.items() if value != defaults[name]}
        self.features, contract = options.pop("features", False), options.pop("contract", defaults.get("contract"))
        played = played or rules(self.preset, **{name: None if it == _NONE else it for name, it in options.items()})
        contract = (contract or 1) if played.contracts else None
        self.setup = setup = Setup(played, contract=contract)
        info = pyspiel.GameInfo(
            num_distinct_actions=setup.action_count,
            max_chance_outcomes=max(_copies(played.pack)) + 1,
            num_players=played.players,
            min_utility=-_score_bound(played),
            max_utility=_score_bound(played),
            utility_sum=0.0 if played.scoring == "pay-winner" else None,
            max_game_length=setup.family.view_record["log"].shape[0],  # the log has room for the longest hand
        )
        super().__init__(_game_type(self.preset, played), info, given)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any], Rules]]:
        return type(self), (self.get_parameters(), self.setup.rules)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(self.setup.rules.pack)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise RummyError("the only observation is one player's, with what is public, and it has no parameters")
        return _Observer(self, kind.perfect_recall)


class _Worlds(dict[tuple[int, ...], Game]):
    """For the moves that were really made, a world that fits what a bot knows. Clones of a state share one."""

    def __deepcopy__(self, memo: object) -> "_Worlds":
        return self


class _State(pyspiel.State):
    """OpenSpiel clones a state by a deep copy of each attribute, so most are plain bytes or text."""

    def __init__(self, game: _RummyGame) -> None:
        super().__init__(game)
        self._pack = b""  # the chance outcomes so far
        self._world: Game | None = None  # from when the pack is whole
        self._held = ("",) * game.num_players()  # each player's hand at each of its moves, which it must recall
        self._rng: np.random.Generator | None = None  # a seated bot's stream, which then decides every resampling
        self._worlds, self._has_moved = _Worlds(), False

    @property
    def _game(self) -> Game | None:
        """The game. A bot's state that follows the real moves takes on the hidden cards that fit them."""
        if self._has_moved and self._worlds and (world := self._worlds.get(tuple(self.history()))):
            self._world, self._has_moved = world.copy(), False
        return self._world

    @classmethod
    def _around(cls, game: _RummyGame, world: Game, player: int, held: str) -> "_State":
        """The state of a game in play, for a player who recalls the hands `held`. Its `history()` starts here."""
        state = cls(game)
        state._world = world
        state._held = tuple(held if seat == player else "" for seat in range(world.rules.players))
        return state

    def current_player(self) -> int:
        if self._game is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if (seat := self._game.seat) is None else seat

    def is_terminal(self) -> bool:
        return self._game is not None and self._game.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        left = _copies(self.get_game().setup.rules.pack) - Counter(self._pack)
        cards = left.total()
        return [(card, copies / cards) for card, copies in left.items()]

    def _legal_actions(self, player: int) -> list[int]:
        assert self._game
        return self._game._live["legal"][: self._game._live["legal_count"]].tolist()

    def _apply_action(self, action: int) -> None:
        if self._game is None:
            self._place_card(action)
            return
        view = self._game.view()
        self._game.play(action)
        self._has_moved = True
        self._held = tuple(held + _line(view) if seat == view.seat else held for seat, held in enumerate(self._held))

    def _place_card(self, card: int) -> None:
        setup = self.get_game().setup
        if not 0 <= card < len(_CARDS) or self._pack.count(card) >= _copies(setup.rules.pack)[card]:
            raise RummyError(f"chance outcome {card} is not a card that is left in the pack")
        self._pack += bytes([card])
        if len(self._pack) == len(setup.rules.pack):
            sizes = [setup.rules._hand_sizes[(setup.contract or 1) - 1]] * setup.rules.players
            deal = unstacked(setup.rules, setup.rules.players - 1, sizes, [_CARDS[card] for card in self._pack])
            seed = zlib.crc32(self._pack)  # for any reshuffles, which so need no chance nodes of their own
            self._world = Game(setup.rules, seed=seed, deal=deal, contract=setup.contract)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"deal {_CARDS[action]}"
        game = self._game or Game(self.get_game().setup.rules, seed=0)
        return str(game._setup.family.action(game.view(player), action))

    def returns(self) -> list[float]:
        return list(self._game.hand_scores[-1]) if self._game and self._game.is_over else [0.0] * len(self._held)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_State":
        if self._game is None:
            raise RummyError("a state can be resampled only once the cards are dealt")
        chance = self._rng.random() if self._rng else sampler()
        world = _sampled(self._game.view(player), int(chance * 2**53))
        return self._around(self.get_game(), world, player, self._held[player])

    def __str__(self) -> str:
        return str(self._game) if self._game else " ".join(["shuffling:", *(_CARDS[card] for card in self._pack)])


@lru_cache(maxsize=16)
def _copies(pack: tuple[str, ...]) -> Counter[int]:
    return Counter(sorted(map(_CARDS.index, pack)))


def _sampled(view: View, seed: int) -> Game:
    world = view.sample(seed)
    world._deals_on = False  # in a match, too, the episode is this hand
    return world


def _line(view: View) -> str:
    return f"{' '.join(view.hand)}\n"


class _Observer:
    """The environments' observation and the view as text. With perfect recall there is text only, with the past too."""

    def __init__(self, game: _RummyGame, perfect_recall: bool) -> None:
        self._features, self._perfect_recall = game.features, perfect_recall
        layout = layout_of(game.setup.rules, game.features)
        self.tensor = None if perfect_recall else np.zeros(layout.size, np.float32)
        self.dict = {} if self.tensor is None else layout.split(self.tensor)

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = observe(state._game.view(player), features=self._features) if state._game else 0

    def string_from(self, state: _State, player: int) -> str:
        if state._game is None:
            return f"seat {player}, before the deal"
        view = state._game.view(player)
        if not self._perfect_recall:
            return str(view)
        moves = ", ".join(f"{seat} {action} {card or ''}".strip() for seat, action, card in view.history)
        return f"{view}\nmoves: {moves}\nhands held:\n{state._held[player]}"


_GAMES = {preset: type(_short_name(preset), (_RummyGame,), {"preset": preset}) for preset in PRESETS}
for _preset, _game in _GAMES.items():
    _game.__module__ = __name__
    globals()[_game.__name__] = _game  # where pickle looks for the class
    pyspiel.register_game(_game_type(_preset), _game)


def load_game(
    game: GameLike, *, players: int | None = None, features: bool = False, contract: int | None = None
) -> Any:
    """The OpenSpiel game for a preset, a file or a `Rules` object. `contract` counts from 1, and is by default 1."""
    played = rules(game, players=players)
    Setup(played, contract=contract)  # refuses a contract that the game lacks
    params = _parameters(played.options) | {"features": features} | ({"contract": contract} if contract else {})
    return _GAMES[played.base](params, played)


_game_for = lru_cache(maxsize=64)(load_game)


class BotAgent:
    """An OpenSpiel bot as an agent, to be seated wherever a class with `act` can be.

    The bot is handed a state drawn from those that fit its seat's view, so it cannot see the true hidden cards. It gets
    `restart_at` for each hand, and `inform_action` for the other players' moves. Their melds have no action id, so
    after those it gets `restart_at` again.

    Args:
        make_bot: `make_bot(game, seat, seed)` returns a bot, a policy, or a learner such as DQN. It is called for
            each game.
        features: whether the game's observation tensors have the meld-aware features.
    """

    def __init__(self, make_bot: Callable[[Any, int, int], Any], *, features: bool = False) -> None:
        if not callable(make_bot):
            raise RummyError(f"give a function of (game, seat, seed) that makes the bot, not {quoted(make_bot)}")
        self._make_bot, self._features = make_bot, features

    def reset(self, rules: Rules, seat: int, rng: np.random.Generator) -> None:
        self._game, self._rng = _game_for(rules, features=self._features), rng
        self._bot = self._make_bot(self._game, seat, int(rng.integers(2**31)))
        if isinstance(self._bot, rl_agent.AbstractAgent):
            self._bot = rl_agent_policy.RLAgentPolicy(self._game, self._bot, seat, use_observation=True)
        self._hand_number, self._held = 0, ""
        self._state: _State | None = None  # as the bot's last move left it

    def act(self, view: View) -> int:
        if view.hand_number != self._hand_number:
            self._hand_number, self._held, self._state = view.hand_number, "", None
        now = self._sample(view)
        if isinstance(self._bot, policy.Policy):
            actions, chances = zip(*self._bot.action_probabilities(self._state_of(now, view)).items(), strict=True)
            weights = np.array(chances, np.float64)  # a network's are in single precision, and do not quite sum to 1
            action = self._rng.choice(actions, p=weights / weights.sum())
        elif not isinstance(self._bot, pyspiel.Bot):
            action = self._bot.step(self._state_of(now, view))
        else:
            state = self._catch_up(view, now)
            shown = state.clone()
            shown._rng = self._rng  # not the clone's copy, which would repeat itself at the next move
            action = self._bot.step(shown)
            self._state = state.child(action) if action in state.legal_actions() else None
        self._held += _line(view)
        return action

    def _sample(self, view: View) -> Game:
        return _sampled(view, int(self._rng.integers(MAX_SEED)))

    def _state_of(self, world: Game, view: View) -> _State:
        state = _State._around(self._game, world, view.seat, self._held)
        state._rng = self._rng
        return state

    def _restart(self, world: Game, view: View) -> _State:
        state = self._state_of(world, view)
        if type(self._bot).__module__ == "pyspiel" or type(self._bot).restart_at is not pyspiel.Bot.restart_at:
            self._bot.restart_at(state.clone())
        else:  # a Python bot that does not define `restart_at` inherits one that raises an error
            self._bot.restart()
        return state

    def _catch_up(self, view: View, now: Game) -> _State:
        """Tell the bot what has happened since its last move, and return the state in which it is to move."""
        start = self._state._world if self._state else self._as_dealt(view)
        moves = self._moves_between(start, view) if start else None
        if moves is None:
            return self._restart(now, view)
        state = self._state or self._restart(moves[0][0].copy() if moves else now, view)
        for world, action in moves:
            state._worlds[tuple(state.history())] = world
            self._bot.inform_action(state.clone(), world.seat, action)
            state.apply_action(action)
        state._worlds[tuple(state.history())] = now
        return state

    def _as_dealt(self, view: View) -> Game | None:
        """A deal that fits a view, if others have moved and its seat has not."""
        if not view.history or any(event.seat == view.seat for event in view.history):
            return None
        offered = next((card for _, action, card in view.history if action in ("draw", "take", "pass")), None)
        upcard = (offered or view.discard_pile[0]) if view.rules.upcard else None
        hands = [view.hand if seat == view.seat else None for seat in range(view.rules.players)]
        contract = int(view._record["contract"]) + 1 if view.contract else None
        deal = Deal(view.dealer, hands, upcard, cut=view.details.get("cut"))
        return Game(view.rules, seed=int(self._rng.integers(MAX_SEED)), deal=deal, contract=contract)

    def _moves_between(self, world: Game, view: View) -> list[tuple[Game, int]] | None:
        """The others' moves that lead from a world to a view, each with a world in which it is legal; or None."""
        moves, done = [], world.view(view.seat).history
        if view.history[: len(done)] != done:
            return None
        for seat, action, _ in view.history[len(done) :]:
            worlds = (self._sample(world.view(view.seat)) for _ in range(1 if action.id is None else _SAMPLING_TRIES))
            found = next(
                ((it, legal.id or 0) for it in worlds for legal in it.legal_actions() if legal == action), None
            )
            if found is None or seat == view.seat or found[0].seat != seat:
                return None
            moves.append(found)
            world = found[0].copy()
            world.play(action)
        return moves
