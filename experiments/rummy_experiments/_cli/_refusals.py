"""Errors as the one line that the command prints."""

import tempfile

from rummy_env._base.errors import RummyError


def record_file(text: str) -> str:
    """The path of a new file that holds the record of a hand that went wrong, in a run with no folder."""
    with tempfile.NamedTemporaryFile(prefix="rummy-failed-", suffix=".jsonl", delete=False) as file:
        file.write(text.encode())
    return file.name


def refusal(error: Exception) -> str:
    """The line for an error that the user's input caused. Any other is raised again."""
    if hasattr(error, "format_message"):  # Typer's usage errors
        message = error.format_message()
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, RummyError):
        message = str(error)
        if record := getattr(error, "record", None):
            file = getattr(error, "record_file", None) or record_file(str(record))
            message += f" (to see the hand: rummy replay {file})"
    else:
        raise error
    return " ".join(message.splitlines())
