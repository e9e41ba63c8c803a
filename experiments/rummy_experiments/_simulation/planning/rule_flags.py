"""Rules as people type them: a preset's name, a number of players and `key=value` changes.

The engine is imported only on use, so that `rummy --help` starts at once.
"""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rummy_env import Rules


def chosen_rules(game: str, players: int | None, changes: list[str] | None) -> "Rules":
    """The rules that GAME, --players and --rule name."""
    from rummy_env import rules

    return rules(game, **typed_rules(changes, players))


def typed_rules(changes: list[str] | None, players: int | None = None) -> dict[str, Any]:
    from rummy_agents._core.spec import typed_value
    from rummy_env import RulesError

    options: dict[str, Any] = {} if players is None else {"players": players}
    for change in changes or ():
        key, equals, text = change.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not equals:
            raise RulesError(f"cannot read --rule {change!r}: write it as key=value")
        try:
            value = json.loads(text) if text.lstrip().startswith("[") else typed_value(text.lower())
        except (ValueError, RecursionError) as error:
            raise RulesError(f"option {key} is not valid JSON: {error}") from None
        if options.setdefault(key, value) != value:
            raise RulesError(f"option {key} is given twice, as {options[key]} and {value}")
    return options
