"""A game as its TOML file, with each option explained."""

import json
import textwrap
from typing import Any

from rummy_env._rules.game_file import FORMAT, UNSET
from rummy_env._rules.options import Rules, may_be_unset, option_schemas
from rummy_env._rules.presets import PRESETS


def game_toml(rules: Rules) -> str:
    """What `rummy rules GAME --toml` prints. It reads back as the same rules."""
    heading = {"format_version": FORMAT, "name": rules.name, "base": rules.base}
    lines = ["# An option that is left out has its value in the base preset."]
    lines += [f"{key} = {_written(value)}" for key, value in heading.items()]
    for name, default in PRESETS[rules.base].options.items():
        follows = name not in rules.chosen and (name == "players" or callable(default))
        lines += [
            "",
            *textwrap.wrap(_explained(rules, name, follows), 100, initial_indent="# ", subsequent_indent="# "),
        ]
        lines.append(f"{'# ' * follows}{name} = {_written(rules.options[name])}")
    return "\n".join(lines)


def _explained(rules: Rules, name: str, follows: bool) -> str:
    schema = option_schemas()[name]
    sentences = [schema["description"]]
    if choices := schema.get("enum"):
        sentences.append(f"The choices are {', '.join(map(_written, choices))}.")
    if may_be_unset(rules, name):
        sentences.append(f"{_written(None)} turns it off.")
    if name == "players":
        sentences.append("From {} to {}.".format(*rules.spec.players))
    if follows:
        source = "the agents seated" if name == "players" else "the other options"
        sentences.append(f"Unless set, it follows from {source}.")
    return " ".join(sentences)


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_written(each)}' for key, each in value.items() if each)} }}"
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        return "\n".join(["[", *(f"    {_written(each)}," for each in value), "]"])
    return json.dumps(UNSET if value is None else value, ensure_ascii=False)
