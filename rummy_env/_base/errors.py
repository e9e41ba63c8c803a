"""The ways in which the library refuses."""

import difflib
from collections.abc import Iterable

import pydantic


class RummyError(ValueError):
    """Input that cannot be used. The message is one line, and names the cause."""


class CardError(RummyError):
    """Text that is no card, or cards that the pack cannot supply."""


class RulesError(RummyError):
    """An unknown game or option, or options that cannot be played."""


class IllegalAction(RummyError):
    """A move that the rules do not allow now. The game is unchanged."""


class RecordError(RummyError):
    """A record that is damaged, or does not replay."""


def quoted(thing: object) -> str:
    """A user's value, fit for a one-line message."""
    text = repr(thing)
    return text if len(text) <= 80 else f"{text[:77]}..."


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not one of `known`, with the nearest that is."""
    known = list(known)
    as_written = {choice.lower(): choice for choice in known}
    nearest = difflib.get_close_matches(str(name)[:100].lower(), as_written, n=1)
    hint = f"did you mean {as_written[nearest[0]]!r}?" if nearest else f"the choices are {', '.join(known) or 'none'}"
    return f"unknown {what} {quoted(name)}; {hint}"


def first_problem(error: pydantic.ValidationError) -> str:
    """One line for a failed validation: the key, what is wrong, and the value given."""
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    message = message[:1].lower() + message[1:]
    if key and problem["type"] not in ("missing", "extra_forbidden", "unexpected_keyword_argument", "value_error"):
        message += f", not {quoted(problem['input'])}"
    return f"{key}: {message}" if key else message
