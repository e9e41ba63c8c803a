"""Finding a user's code from `file.py::Name` or `package.module::Name`."""

import hashlib
import importlib
import inspect
import runpy
import sys
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from rummy_agents._core.agent import AgentError, one_line
from rummy_env._base.errors import RummyError, unknown


def load_object(reference: str) -> tuple[Any, str]:
    """The object named, and a hash of the file that it is in."""
    place, _, name = (part.strip() for part in reference.rpartition("::"))
    if not place:
        raise AgentError(f"cannot find {reference!r}: write it as file.py::Name or package.module::Name")
    path = Path(place).expanduser()
    if place.endswith(".py") and not path.is_file():
        raise AgentError(f"there is no file {place}")
    folder = str(path.resolve().parent if place.endswith(".py") else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)  # as for a script, what lies beside it can be imported
    try:
        names = _run(path) if place.endswith(".py") else vars(importlib.import_module(place))
    except (Exception, SystemExit) as error:
        reason = error if isinstance(error, RummyError) else one_line(error)
        raise AgentError(f"cannot load {place}: {reason}") from error
    if name not in names:
        raise AgentError(f"in {place}: {unknown('name', name, (key for key in names if not key.startswith('_')))}")
    file = names.get("__file__")
    return names[name], hashlib.sha256(Path(file).read_bytes()).hexdigest() if file else ""


def _run(path: Path) -> dict[str, Any]:
    """Run a file as a module that cannot be imported, so that what it defines is pickled by value."""
    return runpy.run_path(str(path), run_name=f"<{path.stem}>")


def fingerprint(thing: Any, depth: int = 0) -> str:
    """Text that is the same in every process, and changes with the code and values of a user's object."""
    if isinstance(thing, np.ndarray):
        return hashlib.sha256(thing.tobytes()).hexdigest()
    if thing is None or isinstance(thing, str | bytes | int | float):
        return repr(thing)
    parts: Any = ()
    if isinstance(thing, CodeType):
        parts = (thing.co_code, thing.co_names, thing.co_consts)
    elif inspect.isfunction(thing):
        parts = (thing.__code__, thing.__defaults__, [cell.cell_contents for cell in thing.__closure__ or ()])
    elif isinstance(thing, dict):
        parts = [pair for pair in thing.items() if pair[0] not in ("_dispatcher", "__module__", "__slotnames__")]
    elif isinstance(thing, list | tuple):
        parts = thing
    elif hasattr(thing, "__dict__"):
        parts = (dict(vars(thing)), None if isinstance(thing, type) else type(thing))
    inner = "".join(fingerprint(part, depth + 1) for part in parts) if depth < 8 else ""
    return hashlib.sha256(inner.encode()).hexdigest()
