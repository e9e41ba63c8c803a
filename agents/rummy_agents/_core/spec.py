"""The text that names an agent: `[label=]source[:key=value,…]`."""

import os
import re
from typing import Any, NamedTuple

from rummy_agents._core.faults import AgentError
from rummy_env._base.errors import quoted

MAX_LENGTH = 4_000
MAX_DEPTH = 8
COMMANDS = ("exec:", "eaai:")  # sources that take no parameters, since all that follows is their own

_LABEL = re.compile(r"([^=:]+)=(.*)", re.DOTALL)
_SOURCE_AND_PARAMS = re.compile(r"(.*?)(?::\s*(\w+\s*=.*))?", re.DOTALL)


class Spec(NamedTuple):
    label: str | None
    source: str
    params: dict[str, Any]
    text: str  # without the label


def typed_value(text: str) -> Any:
    """A typed word as the flag, number or None that it spells, or else as it is."""
    word = text.strip()
    flags = {"true": True, "false": False, "none": None, "null": None}
    if word.lower() in flags:
        return flags[word.lower()]
    if re.fullmatch(r"[+-]?\d{1,30}", word):
        return int(word)
    return float(word) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", word, re.IGNORECASE) else word


def _split(text: str) -> list[str]:
    """Split at the commas outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if not 0 <= depth <= MAX_DEPTH:
            break
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    if depth:
        raise AgentError(f"the brackets in {quoted(text)} must pair up, at most {MAX_DEPTH} deep")
    return parts


def _is_one_path(before: str, after: str) -> bool:
    """Whether the `=` between these is part of a path, as in `runs/lr=0.1/weights.safetensors`, and ends no label."""

    def exists(path: str) -> bool:
        return os.path.exists(os.path.expanduser(path.strip()))  # noqa: PTH110, PTH111 (Path raises for some text)

    rest = after.partition(":")[0]
    if exists(rest):
        return False
    return exists(f"{before}={rest}") or all(re.search(r"[/\\]", side) for side in (before, rest))


def parse(text: str) -> Spec:
    if len(text) > MAX_LENGTH:
        raise AgentError(f"an agent's name is limited to {MAX_LENGTH:,} characters")
    label = None
    if (labelled := _LABEL.fullmatch(text)) and not _is_one_path(*labelled.groups()):
        label, text = labelled[1].strip(), labelled[2]
    text = text.strip()
    if text.startswith(COMMANDS):
        return Spec(label, text, {}, text)
    source, listed = _SOURCE_AND_PARAMS.fullmatch(text).groups()  # type: ignore[union-attr]
    params: dict[str, Any] = {}
    for pair in _split(listed) if listed else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise AgentError(f"cannot read {quoted(pair)} in {quoted(text)}: write each parameter as key=value")
        if key in params:
            raise AgentError(f"parameter {key} is given twice in {quoted(text)}")
        params[key] = value[1:-1] if value[0] == "(" and value[-1] == ")" else typed_value(value)
    return Spec(label, source.strip(), params, text)


def spelled(source: str, params: dict[str, Any]) -> str:
    """The text for a source and parameters, which `parse` reads back if each value is a flag, a number or text."""

    def value_text(value: Any) -> str:
        if isinstance(value, str):
            return f"({value})" if re.search(r"[,=]", value) else value
        if value is None or isinstance(value, bool | int | float):
            return str(value).lower()
        return str(getattr(value, "name", None) or getattr(value, "__name__", type(value).__name__))

    listed = ",".join(f"{key}={value_text(value)}" for key, value in params.items())
    return f"{source}:{listed}" if listed else source
