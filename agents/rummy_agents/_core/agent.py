"""What every agent is: a description that can be bound to a seat, where it becomes a player."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import cloudpickle

from rummy_agents._core.bot_files import BotFiles
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_env._base.checks import checked_seed, whole_number
from rummy_env._game.game import ActionLike, Game
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.options import rules as make_rules
from rummy_env._rules.outcomes import Arrangement, Outcome


def agents_key(seed: int) -> int:
    """The root of the agents' random streams, from which the seed of the deals cannot be worked out."""
    return int.from_bytes(hashlib.blake2b(f"agents {seed}".encode(), digest_size=8).digest()) >> 1


class Player(ABC):
    """An agent in a seat. `has_values` says whether it offers `values`."""

    has_values = False
    _hears_end = False  # whether it wants `_end` to be called
    _tokens = (0, 0)  # that a language model has read and written for it so far

    @abstractmethod
    def act(self, view: View) -> ActionLike:
        """The move for a view in which its seat is to move."""

    def _act_in(self, game: Game, seat: int) -> ActionLike:
        """`act`, in a game in which its seat is to move."""
        return self.act(View._of(game._setup, game._state, seat))

    def values(self, view: View) -> dict[Action, float]:
        """The points that it expects from each legal move."""
        raise AgentError("this agent does not estimate the value of its moves")

    def end(self, outcome: Outcome) -> None:  # noqa: B027
        """Learn how a hand ended."""

    def _end(self, outcome: Outcome, seat: int, last_view: View) -> None:
        """Pass on what the rules show. `last_view` is of the finished hand from seat 0, so read only public facts."""
        if outcome.ending in ("void", "truncated"):  # nobody shows their cards
            hidden = Arrangement((), (), 0)
            hands = tuple(hand if owner == seat else hidden for owner, hand in enumerate(outcome.hands))
            outcome = replace(outcome, hands=hands)
        self.end(outcome)

    def _refused(self, reason: str) -> None:  # noqa: B027
        """Learn why its last answer was illegal, before it is asked again."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the player holds, such as a process."""

    def _new_hand(self, key: int) -> None:  # noqa: B027
        """Start the match's next hand, with the random stream `key`."""


class Agent(ABC):
    """A picklable description of a way to play, tied to no game or seat. `make` makes one.

    Attributes:
        name: its label in results.
        spec: the text from which `make` would make it again; None if it came from a Python object.
        version: which version of a shipped agent it is; None for a user's agent.
    """

    name: str
    spec: str | None = None
    version: int | None = None
    _fingerprint = ""  # a hash of the code and weights that it uses in every game
    _files: BotFiles | None = None  # that it imports or reads, if it was named by a file or a command
    _remake: "partial[Agent]"  # calls `make` as it was called for this agent, with further parameters
    _is_shipped_code = False  # whether it runs nothing of the user's
    _time_limit: float | None = None  # the seconds that its players allow for a move
    _on_illegal = "stop"  # or `retry` or `random`, which its `Seat` carries out
    _moves_singly = False  # whether each move must pass through its `Seat`, to be timed or asked for again
    _is_batched = False  # whether it has `act_batch`
    _is_slow = False  # whether its moves are too costly, or too changeable, to be asked for twice
    _concurrency = 1  # how many of its games are worth playing at once on threads, as it waits on the network

    def bind(self, rules: GameLike, seat: int = 0, seed: int | None = None) -> Player:
        """A fresh player for one seat of one game."""
        played = make_rules(rules)
        self._check(played)
        whole_number("seat", seat, 0, played.players - 1)
        return self._seat(played, seat, agents_key(checked_seed(seed)) ^ seat)

    @abstractmethod
    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        """A player whose random stream starts from `key`, for rules that have been checked."""

    def _check(self, rules: Rules) -> None:  # noqa: B027
        """Refuse rules that it cannot play."""

    def _compiled(self, rules: Rules) -> CompiledPolicy | None:
        """The agent as compiled code, if it is that."""
        return None

    def _microseconds(self, rules: Rules) -> float:
        """A fixed estimate of its time a hand. It sets the size of chunks, which must be the same on every machine."""
        return 2_000 if rules.spec.has_table else 500

    def _for_run(self) -> "Agent":
        """The agent for a run of many games, between which its owner cannot change it."""
        return self

    def _for_deal(self, rules: Rules, deal: Hashable, processes: Any) -> "Agent":
        """The agent to seat at a deal. If it plays in a child process, it takes one of `processes` for that."""
        return self

    def _batched(self, rules: Rules) -> Any:
        """The `BatchAgent` that answers for it in many games at once, if there is one."""
        return None

    def _transcribed(self, path: Path) -> "Agent":
        """The agent to seat at one game. A language model then adds each prompt and reply to that file."""
        return self

    def _portable(self) -> "Agent":
        """The agent with any code that it would load from a file inside it, for a machine that lacks the file."""
        return self

    def _fingerprint_for(self, rules: Rules) -> str:
        """Text that changes when the code or the weights with which it plays these rules do."""
        return self._fingerprint

    def _labelled(self, name: str) -> Self:
        twin = copy.copy(self)
        twin.name = name
        return twin

    def __copy__(self) -> Self:
        return _restored(type(self), vars(self))

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """Classes and functions from a user's file or notebook travel by value, even through plain pickle."""
        return _unpickled, (type(self), cloudpickle.dumps(vars(self)))

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"


def _restored(kind: type[Any], attributes: Mapping[str, Any]) -> Any:
    agent = object.__new__(kind)
    vars(agent).update(attributes)
    return agent


def _unpickled(kind: type[Agent], attributes: bytes) -> Agent:
    return _restored(kind, cloudpickle.loads(attributes))
