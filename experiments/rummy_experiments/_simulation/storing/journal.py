"""A game with a slow agent, saved after every move, so that an interrupted run asks for no move twice."""

from pathlib import Path

from rummy_agents._core.agent import Usage
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_experiments._simulation.storing.folder import read_json, write_bytes, write_json

UNFINISHED = "unfinished"  # the subfolder for the games of chunks that have not been stored yet


def read_usage(path: Path) -> list[Usage]:
    return read_json(path, list[Usage]) if path.exists() else []


class Journal:
    """The game's record so far and, beside it, what each seat's moves have cost.

    Attributes:
        spent: by seat, the cost of the moves that an earlier run saved; empty if there was none.
    """

    def __init__(self, folder: Path, chunk: int, game: int) -> None:
        self._path = folder / UNFINISHED / f"{chunk:06}-{game}.jsonl"
        self._saved = Record.load(self._path).hands if self._path.exists() else ()
        self.spent = read_usage(self._path.with_suffix(".json"))

    def next_move(self, game: Game) -> str | None:
        """The move that was made at this point before the interruption, if the game got so far."""
        hands = game.record().hands if self._saved else ()
        if not 0 < len(hands) <= len(self._saved):
            return None
        made, saved = hands[-1].actions, self._saved[len(hands) - 1].actions
        return saved[len(made)] if saved[: len(made)] == made != saved else None

    def save(self, record: Record, usage: list[Usage]) -> None:
        self._saved = ()
        write_bytes(self._path, str(record).encode())
        write_json(self._path.with_suffix(".json"), usage)
