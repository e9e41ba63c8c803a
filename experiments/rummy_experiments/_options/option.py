"""How an option is declared: `name: Annotated[type, Option("What it means.")] = default`."""

import inspect
import re
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

REQUIRED: Any = ...  # as a default


class Option:
    """What users are told of an option, and how they give it.

    Args:
        takes: the type that the function's signature shows, if that is not the declared one.
        flag: its name on the command line, if that is not its own.
        metavar: what the command's help shows for its value, if that does not follow from its type.
        repeatable: whether the command takes it several times, as a list of texts.
        parts: the function's arguments that make up its list, one item each.
        decides: whether the rows depend on it. Only such an option is in a study file and in a manifest.
        limits: the bounds of its value, as `pydantic.Field` takes them.
    """

    def __init__(
        self,
        help: str,
        *,
        takes: str = "",
        flag: str = "",
        metavar: str = "",
        repeatable: bool = False,
        parts: tuple[str, ...] = (),
        decides: bool = True,
        **limits: Any,
    ) -> None:
        self.help, self.takes, self.flag, self.metavar = help, takes, flag, metavar
        self.repeatable, self.parts, self.decides, self.limits = repeatable, parts, decides, limits

    def __get_pydantic_core_schema__(self, kind: Any, handler: Any) -> Any:
        from pydantic import BeforeValidator, Field

        read = BeforeValidator(lambda value: _as_typed(kind, value))
        return handler.generate_schema(Annotated[kind, Field(**self.limits), read])


class Declared(NamedTuple):
    kind: Any
    option: Option
    default: Any


def declared(model: Any) -> dict[str, Declared]:
    """A model's options by name: its positional ones, then those that decide the rows, and then the rest."""
    hints = {name: hint for base in reversed(model.__mro__) for name, hint in inspect.get_annotations(base).items()}
    found = {
        name: Declared(hint.__origin__, hint.__metadata__[0], getattr(model, name))
        for name, hint in hints.items()
        if get_origin(hint) is Annotated and name not in model.fixed
    }
    own = [name for name in found if name not in ("players", "rules", "seed") and found[name].option.decides]
    return {name: found[name] for name in (*model.positional, *own, *found)}


def choices(kind: Any) -> tuple[str, ...]:
    """The words that a type allows."""
    return get_args(kind) if get_origin(kind) is Literal else sum(map(choices, get_args(kind)), ())


def allows(kind: Any, member: type) -> bool:
    return member in (kind, *get_args(kind)) and get_origin(kind) is not dict


def spelled_plainly(word: Any) -> Any:
    """So that `Round robin` is `round-robin`."""
    return "-".join(word.lower().replace("_", " ").split()) if isinstance(word, str) else word


def large_count(text: str | int, words: tuple[str, ...] = ()) -> int:
    """A count as people type large ones: 1000000, 1,000,000, 1_000_000 or 1e6. A refusal offers the `words` too."""
    typed = str(text).strip()
    is_a_number = re.fullmatch(r"[+-]?(\d{1,99}|\d{1,3}([,_]\d{3}){1,33}|\d{1,99}(\.\d+)?[eE]\+?\d\d?)", typed)
    if not is_a_number or (number := Decimal(typed.replace(",", ""))) != int(number):
        raise ValueError(f"give {' or '.join([*words, 'a whole number'])}, such as 100000 or 1e5, not {typed[:40]!r}")
    return int(number)


def _as_typed(kind: Any, value: Any) -> Any:
    """Words and counts as people type them, wherever they are given."""
    if isinstance(value, str) and spelled_plainly(value) in choices(kind):
        return spelled_plainly(value)
    if isinstance(value, bool) and (allows(kind, int) or allows(kind, float)):
        raise ValueError(f"needs a number, not {str(value).lower()}")
    return large_count(value, choices(kind)) if isinstance(value, str) and allows(kind, int) else value
