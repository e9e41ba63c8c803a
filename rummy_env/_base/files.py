"""Writing a file whole or not at all."""

import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_SUFFIX = ".partial"

# Windows will not replace a file while another program, such as a reader or a virus scanner, has it open.
_REPLACE_WAITS = (0.01, 0.05, 0.25, 1.0, 2.0) if sys.platform == "win32" else ()


def _replace(scratch: Path, target: Path) -> Path:
    for seconds in _REPLACE_WAITS:
        with suppress(PermissionError):
            return scratch.replace(target)
        time.sleep(seconds)
    return scratch.replace(target)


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
