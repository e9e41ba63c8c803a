"""Writing a file whole or not at all, and reading one that a person wrote."""

import codecs
import io
import os
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rummy_env._base.errors import RummyError

SCRATCH_SUFFIX = ".partial"
MAX_TOML_CHARACTERS = 2**20


def read_toml(path: Path) -> dict[str, Any]:
    """The keys of a TOML file, with any line ends. It is in UTF-8, or in UTF-16 as Windows PowerShell's `>` writes."""
    try:
        with path.open("rb") as file:
            is_wide = file.peek()[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            with io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8-sig") as decoded:
                text = decoded.read(MAX_TOML_CHARACTERS + 1)
    except OSError as error:
        raise RummyError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RummyError("it is not UTF-8 text, so save it again as UTF-8") from None
    if len(text) > MAX_TOML_CHARACTERS:
        raise RummyError(f"the file is limited to {MAX_TOML_CHARACTERS // 2**20} MB")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RummyError(f"it is not valid TOML: {error}") from None


def _replace(scratch: Path, target: Path) -> None:
    """Windows will not replace a file while another program, such as a reader or a virus scanner, has it open."""
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential  # slow to import

    refused, waits = retry_if_exception_type(PermissionError), wait_exponential(0.01)
    Retrying(retry=refused, wait=waits, stop=stop_after_delay(2), reraise=True)(scratch.replace, target)


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch path to write, which takes the place of `path` once it is complete and on disk."""
    target = Path(path)
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}{SCRATCH_SUFFIX}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        _replace(scratch, target)
    except OSError as error:
        if error.errno:
            error.filename = str(target)
            del error.filename2
        raise
    finally:
        scratch.unlink(missing_ok=True)
