"""Finding a user's code from `file.py`, `file.py::Name` or `package.module::Name`."""

import codecs
import hashlib
import importlib
import inspect
import runpy
import sys
from pathlib import Path
from typing import Any

from rummy_agents._core.agent import Agent, AgentError, one_line
from rummy_agents._core.policy import Policy
from rummy_env._base.errors import RummyError, unknown


def load_object(reference: str) -> tuple[Any, str]:
    """The object named, and a hash of the file that it is in. A file with no name after it stands for its agent."""
    place, _, name = (part.strip() for part in reference.rpartition("::"))
    if not place and name.endswith(".py"):
        place, name = name, ""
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
    name = name or _only_agent(place, names)
    if name not in names:
        raise AgentError(f"in {place}: {unknown('name', name, (key for key in names if not key.startswith('_')))}")
    file = names.get("__file__")
    return names[name], hashlib.sha256(Path(file).read_bytes()).hexdigest() if file else ""


def _run(path: Path) -> dict[str, Any]:
    """Run a file as a module that cannot be imported, so that what it defines is pickled by value."""
    content = path.read_bytes()
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        raise AgentError("it is saved as UTF-16, which Python cannot read: save it as UTF-8")
    return runpy.run_path(str(path), run_name=f"<{path.stem}>")


def is_bot(thing: Any) -> bool:
    """Whether a class or an instance has a method by which an agent moves."""
    return any(callable(getattr(thing, method, None)) for method in ("act", "act_batch"))


def _only_agent(file: str, names: dict[str, Any]) -> str:
    """The name of the one agent that a file defines. A class that is only the base of another does not count."""
    public = {name: thing for name, thing in names.items() if not name.startswith("_")}

    def is_own(thing: Any) -> bool:
        return getattr(thing, "__module__", None) == names["__name__"]

    classes = {thing for thing in public.values() if inspect.isclass(thing) and is_bot(thing) and is_own(thing)}
    leaves = classes - {base for each in classes for base in each.__mro__[1:]}
    found = {
        id(thing): name  # a second name for one thing is not a second agent
        for name, thing in public.items()
        if any(thing is each for each in leaves) or (isinstance(thing, Policy) and is_own(thing.function))
    } or {
        id(thing): name
        for name, thing in public.items()
        if isinstance(thing, Agent) or (is_bot(thing) and not inspect.isclass(thing) and not inspect.ismodule(thing))
    }
    match list(found.values()):
        case [only]:
            return only
        case []:
            raise AgentError(f"{file} defines no agent: it needs a class with act(view), or a @policy function")
        case several:
            raise AgentError(f"{file} defines {', '.join(several)}: choose one, as in {file}::{several[0]}")
