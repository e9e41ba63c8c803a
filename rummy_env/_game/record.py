"""Hand records: JSON Lines, a hand a line."""

import io
import operator
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from rummy_env._base.errors import RecordError, first_problem
from rummy_env._base.files import atomic
from rummy_env._game.deal import WholeDeal

if TYPE_CHECKING:
    from rummy_env._game.game import Game

FORMAT = 1
MAX_LINE = 2_000_000
HIDDEN = "??"  # in place of a card that whoever made the record never saw

# A file is taken for a record, whole or damaged, if its first line begins as a hand does or has a key of one.
_LIKE_A_HAND = re.compile(r'\s*\{\s*"format"\s*:\s*\d+\s*(,\s*"g|,?\s*$)|.*"(deal|actions)"\s*:')

_CLOSED = WholeDeal.model_config


class MatchPosition(BaseModel):
    """Where a match stood when a hand was dealt."""

    model_config = _CLOSED

    hand: Annotated[int, Field(ge=0, le=10_000)]
    totals: tuple[float, ...]
    hands_won: tuple[float, ...]
    head_start: bool = Field(False, exclude_if=operator.not_)  # a first hand whose totals were chosen with `totals=`


class HandRecord(BaseModel):
    """All that is needed to play one hand again. An unfinished hand has no ending and no scores.

    In a hand with hidden cards, `shown` has the cards that each seat showed at the end, or nothing for it.
    """

    model_config = _CLOSED

    format: int = FORMAT
    game: str
    rules: dict[str, Any]
    melding: str = "auto"
    contract: int | None = None
    match: MatchPosition | None = None
    agents: tuple[str, ...] | None = None
    deal: WholeDeal
    reshuffled: tuple[str, ...] = ()
    actions: tuple[str, ...]
    shown: tuple[str, ...] | None = Field(default=None, exclude_if=operator.not_)
    ending: str | None = None
    scores: tuple[float, ...] | None

    @field_validator("format")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release reads version {FORMAT}, not {version}")
        return version

    @property
    def has_hidden_cards(self) -> bool:
        return any(HIDDEN in cards for cards in (*self.deal.hands, self.deal.stock, *self.reshuffled))

    @property
    def known_seats(self) -> list[int]:
        """The seats whose cards are all known. With hidden cards, a seat that sits the hand out is not one."""
        hands = enumerate(self.deal.hands)
        return [seat for seat, hand in hands if not self.has_hidden_cards or (hand and HIDDEN not in hand)]


@dataclass(frozen=True)
class Record:
    """Recorded hands. `str(record)` is the text of its file."""

    hands: tuple[HandRecord, ...]
    _lines: tuple[int, ...] = field(default=(), compare=False, repr=False)  # where each hand was, if they were read

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls._from_file(io.BytesIO(text.encode(errors="surrogatepass")), "the text")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            with Path(path).open("rb") as file:
                return cls._from_file(file, str(path))
        except OSError as error:
            raise RecordError(f"cannot read {path}: {error.strerror}") from None

    @classmethod
    def _from_file(cls, file: IO[bytes], source: str) -> Self:
        try:
            with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
                hands = dict(_numbered_hands(iter(partial(text.readline, MAX_LINE + 1), ""), source))
        except UnicodeDecodeError:
            raise RecordError(f"{source} is not a record: it is not UTF-8 text") from None
        return cls(tuple(hands.values()), tuple(hands))

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic(path) as scratch:
            scratch.write_text(str(self), encoding="utf-8")

    def replay(self, hand: int = -1, moves: int | None = None) -> "Game":
        """The game at the end of one of the hands, or after its first `moves` actions.

        A hand of a match is reached through the recorded hands that lead up to it. Hidden cards get stand-ins, so
        only the views of the `known_seats` are true, and play stops short of a last move that would show one.

        Raises:
            RecordError: if an action is illegal, or the score is not the recorded one.
        """
        from rummy_env._game.replay import replay

        return replay(self, hand, moves)

    def __len__(self) -> int:
        return len(self.hands)

    def __str__(self) -> str:
        return "".join(f"{hand.model_dump_json()}\n" for hand in self.hands)


def _numbered_hands(lines: Iterable[str], source: str) -> Iterator[tuple[int, HandRecord]]:
    empty = True
    for number, line in enumerate(lines, start=1):
        if empty and line.strip() and not _LIKE_A_HAND.match(line):
            raise RecordError(f"{source} is not a record, which has one hand in JSON on each line")
        if len(line) > MAX_LINE:
            raise RecordError(f"{source}, line {number}: a hand is limited to {MAX_LINE:,} characters")
        if line.strip():
            empty = False
            try:
                hand = HandRecord.model_validate_json(line)
            except ValidationError as error:
                is_json = error.errors()[0]["type"] != "json_invalid"
                problem = first_problem(error) if is_json else "it is not one whole hand in JSON"
                raise RecordError(f"{source}, line {number}, is damaged: {problem}") from None
            if "format" not in hand.model_fields_set:
                raise RecordError(f"{source}, line {number}, is damaged: format: field required")
            yield number, hand
    if empty:
        raise RecordError(f"{source} holds no hands")
