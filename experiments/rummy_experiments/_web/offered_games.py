"""The games that a request may name. A name is only ever looked up here, and is never opened as a file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rummy_env._base.errors import RulesError, unknown
from rummy_env._rules.options import Rules, rules
from rummy_env._rules.presets import PRESETS
from rummy_experiments._web.payloads import Json


class OfferedGames:
    """The games in the files that were named on the command line, each under its file's name, and the presets."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._games: dict[str, Rules] = {}
        for file in files:
            if self._games.setdefault(file.name, written := rules(file)) != written:
                raise RulesError(f"two games' files are named {file.name}: rename one")
        self._games |= {name: rules(name) for name in PRESETS}
        self.listing = [self._entry(name) for name in self._games]

    def made(self, name: str, options: dict[str, Any]) -> Rules:
        if name not in self._games:
            raise RulesError(unknown("game", name, self._games))
        return rules(self._games[name], **options)

    def _entry(self, name: str) -> Json:
        """A game's `tile` is its own name, or that of the preset of which it is a variant."""
        game, sizes = self._games[name], []
        for players in range(game.spec.players[0], game.spec.players[1] + 1):
            with suppress(RulesError):  # a small pack or a large hand rules out the larger tables
                sizes.append(rules(game, players=players).players)
        entry = {"name": name, "base": game.base, "players": sizes, "usual": game.players}
        if name not in PRESETS:
            return entry | {"tile": name, "title": game.name, "about": f"Your game in {name}, based on {game.base}"}
        tile, about = next(it for it in PRESETS if f"{name}-".startswith(f"{it}-")), PRESETS[name].about
        title = about.partition(":")[0]
        numbers = [word for word in name.split("-") if word.isdecimal() and word not in title]
        return entry | {"tile": tile, "title": " ".join([title, *numbers]), "about": about}
