"""Reading a game's TOML file: its name, the preset that is its `base`, and its options."""

import os
import unicodedata
from pathlib import Path
from typing import Any, TypeGuard

from rummy_env._base.errors import RulesError, RummyError, quoted
from rummy_env._base.files import read_toml

FORMAT = 1  # also that of a file that names none
UNSET = "none"  # TOML has no null
MAX_NAME = 60
_MARKS = "_ '\N{RIGHT SINGLE QUOTATION MARK}&+"


def as_name(text: str) -> str:
    """Text with only what may be in a game's name, which goes into headings and file names."""
    kept = (each if unicodedata.category(each)[0] in "LMN" or each in _MARKS else "-" for each in text)
    return "".join(kept).lstrip(" '&+-")[:MAX_NAME].rstrip()


def is_game_file(game: object) -> TypeGuard[str | os.PathLike[str]]:
    """Whether a game is given by its file, and not by a name."""
    return isinstance(game, os.PathLike) or (isinstance(game, str) and game.lower().endswith(".toml"))


def _plain(table: dict[str, Any]) -> dict[str, Any]:
    """A table with its keys spelt as options are, and with None for UNSET."""
    plain: dict[str, Any] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_").replace(" ", "_")
        if key in plain:
            raise RulesError(f"it sets {key} twice")
        plain[key] = None if isinstance(value, str) and value.strip().lower() == UNSET else value
    return plain


def read_game_file(file: str | os.PathLike[str]) -> tuple[object, dict[str, Any]]:
    """The game's name, which by default is the file's, and its options, with `base` among them."""
    path = Path(file).expanduser()
    try:
        keys = read_toml(path)
    except RummyError as error:
        raise RulesError(str(error)) from None
    options = _plain(keys)
    if isinstance(contracts := options.get("contracts"), list):
        options["contracts"] = [_plain(each) if isinstance(each, dict) else each for each in contracts]
    if str(found := options.pop("format_version", FORMAT)) != str(FORMAT):
        raise RulesError(f"format_version: it is {quoted(found)}, and this release reads format {FORMAT}")
    if "base" not in options:
        raise RulesError('a game\'s file needs the preset that it starts from, as in base = "traditional"')
    return options.pop("name", as_name(path.stem)), options
