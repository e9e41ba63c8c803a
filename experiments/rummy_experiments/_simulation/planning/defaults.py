"""Settings that an earlier release lacked, or to which it gave another default.

A folder must resume when the command that began it is given again. So a new setting counts as having its default in
a manifest that lacks it, and a setting whose default changes keeps the old one in a `Formerly` mark.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, TypeAdapter
from pydantic.fields import FieldInfo

from rummy_env._base.errors import RummyError
from rummy_env._rules.options import Rules


@dataclass(frozen=True)
class Formerly:
    """Marks a field with an earlier default, written as a user would: `Annotated[int, Formerly(64)] = 256`.

    Put the oldest first. That one is also the value of the setting in runs from before it existed.
    """

    value: Any


def _former_defaults(field: FieldInfo) -> list[Any]:
    return [mark.value for mark in field.metadata if isinstance(mark, Formerly)]


def _stored_form(field: FieldInfo, value: Any, rules: Rules) -> Any:
    """A field's value as a manifest holds it."""
    kind: Any = Annotated[field.annotation, None, *field.metadata]
    adapter = TypeAdapter(kind, config=ConfigDict(arbitrary_types_allowed=True))
    return adapter.dump_python(adapter.validate_python(value, context=rules), mode="json", context=rules)


def without_versions(stored: Any) -> Any:
    """A manifest's value with no agent's `version`, which follows from its spec and from `agent_versions`."""
    if isinstance(stored, list):
        return list(map(without_versions, stored))
    if not isinstance(stored, dict):
        return stored
    left_out = "version" if "fingerprint" in stored else None
    return {key: without_versions(value) for key, value in stored.items() if key != left_out}


def former_settings(
    model: type[BaseModel], given: Mapping[str, Any], stored: Mapping[str, Any] | None, rules: Rules
) -> dict[str, Any]:
    """The earlier defaults on which a stored run relied, for those settings that the user has not given."""
    found: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if stored is None or name in given:
            continue
        for value in _former_defaults(field):
            with suppress(RummyError):  # an agent that cannot play these rules, and so is not the one stored
                held = without_versions(stored.get(name))
                if name not in stored or without_versions(_stored_form(field, value, rules)) == held:
                    found.setdefault(name, value)
    return found


def with_missing_settings(stored: dict[str, Any], run: BaseModel, rules: Rules) -> dict[str, Any]:
    """A stored run, with the oldest default of each setting that has been added since it began."""
    whole = dict(stored)
    for name, field in type(run).model_fields.items():
        if isinstance(part := getattr(run, name), BaseModel) and isinstance(stored.get(name), dict):
            whole[name] = with_missing_settings(stored[name], part, rules)
        elif name not in stored and not field.is_required():
            oldest = [*_former_defaults(field), field.get_default(call_default_factory=True)][0]
            whole[name] = _stored_form(field, oldest, rules)
    return whole
