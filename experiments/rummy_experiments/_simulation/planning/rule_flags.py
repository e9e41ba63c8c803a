"""Settings as people type them, as `key=value`; and so rules, from a preset's name and such changes.

The engine is imported only on use, so that `rummy --help` starts at once.
"""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rummy_env import Rules


def key_values(given: Any, form: str = "key=value", *, last: bool = False) -> list[tuple[str, Any]]:
    """The items of a dict, or of texts of some form. With `last`, a key may hold an `=`, and a value may not."""
    from rummy_env._base.errors import RummyError, quoted

    if isinstance(given, Mapping | None):
        return [(str(key), value) for key, value in (given or {}).items()]
    pairs = []
    for text in given if isinstance(given, list | tuple) else [given]:
        key, equals, value = str(text).rpartition("=") if last else str(text).partition("=")
        if not (equals and key.strip()):
            raise RummyError(f"cannot read {quoted(text)}: write it as {form}")
        pairs.append((key.strip(), value.strip()))
    return pairs


def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    from rummy_env import RummyError

    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise RummyError(f"{key} is given twice, as {found[key]} and {value}")
        found[key] = value
    return found


def typed_settings(given: Any) -> dict[str, Any]:
    """A dict as it is; or `key=value` texts, each value being the JSON, number, flag or word that it spells."""
    from rummy_agents._core.spec import typed_value
    from rummy_env import RummyError

    if isinstance(given, Mapping):
        return dict(given)
    pairs = []
    for key, text in key_values(given):
        try:
            value = json.loads(text) if text.startswith(("[", "{")) else typed_value(text)
        except (ValueError, RecursionError) as error:
            raise RummyError(f"{key} is not valid JSON: {error}") from None
        pairs.append((key.lower().replace("-", "_"), value))
    return once_each(pairs)


def typed_rules(changes: Any, players: int | None = None) -> dict[str, Any]:
    return once_each([*typed_settings(changes).items(), *([] if players is None else [("players", players)])])


def chosen_rules(game: str, players: int | None, changes: list[str] | None) -> "Rules":
    """The rules that GAME, --players and --rule name."""
    from rummy_env import rules

    return rules(game, **typed_rules(changes, players))
