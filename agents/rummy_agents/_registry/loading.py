"""Loading a user's code from `file.py`, `file.py::Name`, `package.module::Name` or a folder.

It is only ever run in a worker, so its modules never meet another bot's, and a file that hangs can be given up on.
"""

import importlib
import inspect
import os
import pickle
import runpy
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from rummy_agents._core import hosted
from rummy_agents._core.agent import Agent
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.bot_files import BotFiles, digest_of
from rummy_agents._core.faults import AgentError, Fault, is_users_code, one_line
from rummy_agents._core.hosted import HostedAgent
from rummy_agents._core.policy import Policy
from rummy_agents._core.python_agent import PythonAgent
from rummy_agents._core.worker import Worker, send_note
from rummy_env._base.errors import RummyError, unknown

BOT_SUFFIXES = (".py", ".safetensors")


class Loaded(NamedTuple):
    """What a reference names, with a hash of the file that it is in, and the other files that this used."""

    thing: Any
    digest: str
    files: BotFiles


def bot_files_in(folder: Path) -> list[Path]:
    """The files that could be a bot's own. A name that starts with `_` or `.` marks a file that bots only use."""
    found = (path for path in folder.iterdir() if path.suffix in BOT_SUFFIXES and path.is_file())
    return sorted((path for path in found if path.name[0] not in "_."), key=lambda path: (path.stem, path.suffix))


def main_file(folder: Path) -> Path:
    """The file that defines the agent, in a folder that holds one bot with its helpers and data."""
    files = bot_files_in(folder)
    files = [file for file in files if file.suffix == ".py"] or files
    usual = ("bot", folder.name.lower(), "main", "weights")
    named = [file for stem in usual for file in files if file.stem.lower() == stem]
    if not named and len(files) != 1:
        raise AgentError(f"cannot tell which file in {folder} is the bot: name it bot.py")
    return (named or files)[0]


def load_object(reference: str, build: Callable[[Any], Any] = lambda thing: thing, *, at_home: bool = False) -> Loaded:
    """What `build` makes of the object named. A file with no name after it stands for its agent.

    A Python bot or a network stays in workers, and comes back as a `HostedAgent`. Anything else comes back by value.

    Args:
        at_home: whether the file's folder becomes the workers' current one, so that it opens its data by bare names.
    """
    place, _, name = (part.strip() for part in reference.rpartition("::"))
    if not place and name.endswith(".py"):
        place, name = name, ""
    if not place:
        raise AgentError(f"cannot find {reference!r}: write it as file.py::Name or package.module::Name")
    path = Path(place).expanduser()
    if place.endswith(".py") and not path.is_file():
        raise AgentError(f"there is no file {place}")
    files = BotFiles(path.resolve().parent if place.endswith(".py") else Path.cwd())
    load = partial(_load, place, name, files.folder, build, at_home)
    with closing(Worker(Path.cwd(), on_note=files.note)) as worker:
        try:
            found, digest = worker.call(_try_out, cloudpickle.dumps(load), time_limit=hosted.LOAD_SECONDS)
        except _Refusal as refusal:
            raise AgentError(str(refusal)) from None
        except Fault as fault:
            raise AgentError(f"cannot load {place}: it {fault}") from None
    for script in [name for name, read in files.digests.items() if read and name.endswith(".py")]:
        files.note_named_by(files.folder / script, imports=False)  # a library may open these without Python's help
    return Loaded(pickle.loads(found) if isinstance(found, bytes) else HostedAgent(load, None, found), digest, files)


def is_bot(thing: Any) -> bool:
    """Whether a class or an instance has a method by which an agent moves."""
    return any(callable(getattr(thing, method, None)) for method in ("act", "act_batch"))


# What follows runs in the worker.


class _Refusal(Fault):
    """Why a file gives no agent, in a whole sentence."""


_digest = ""  # of the file that was loaded


def _try_out(pickled: bytes) -> tuple[bytes | bool, str]:
    """The thing pickled or, for a bot that will stay in workers, whether it has `act_batch`; and its file's hash."""
    thing = pickle.loads(pickled)()
    return thing._is_batched if type(thing) in (PythonAgent, BatchAgent) else cloudpickle.dumps(thing), _digest


def _load(place: str, name: str, folder: Path, build: Callable[[Any], Any], at_home: bool) -> Any:
    global _digest
    script = folder / Path(place).name if at_home else Path(place).expanduser()
    if at_home:
        os.chdir(folder)
    # As for a script, what lies beside it can be imported. Libraries come first, since an entrant may be random.py.
    sys.path[:] = sorted([str(folder), *sys.path], key=lambda entry: is_users_code(entry, None))
    sys.dont_write_bytecode = True  # which would hide an edit made within a second
    sys.addaudithook(partial(_note_use, f"{folder}{os.sep}", set()))
    try:
        if place.endswith(".py"):  # it is run as a module that cannot be imported
            names = runpy.run_path(str(script), run_name=f"<{Path(place).stem}>")
        else:
            names = vars(importlib.import_module(place))
    except (Exception, SystemExit) as error:
        raise _Refusal(f"cannot load {place}: {_reason(error)}") from None
    for module in list(sys.modules.values()):
        about = getattr(module, "__dict__", {})
        if _is_in(f"{folder}{os.sep}", str(about.get("__file__")), about.get("__name__")):
            cloudpickle.register_pickle_by_value(module)
    _digest = digest_of(Path(names["__file__"])) if names.get("__file__") else ""
    try:
        if (name := name or _only_agent(place, names)) not in names:
            raise AgentError(f"in {place}: {unknown('name', name, (key for key in names if not key.startswith('_')))}")
        return build(names[name])
    except RummyError as error:
        raise _Refusal(str(error)) from None


def _reason(error: BaseException) -> str:
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in str(error):
        return "it is saved as UTF-16, which Python cannot read: save it as UTF-8"
    return str(error) if isinstance(error, RummyError) else one_line(error)


def _is_in(folder: str, file: str, module: str | None = None) -> bool:
    """Hidden folders, such as `.cache` and `.venv`, are no part of a bot."""
    return file.startswith(folder) and is_users_code(file, module) and f"{os.sep}." not in file[len(folder) - 1 :]


def _note_use(folder: str, seen: set[tuple[str, bool]], event: str, args: tuple[Any, ...]) -> None:
    """An audit hook. It tells the parent of each file in the folder that is opened, or is imported and missing."""
    if event == "open" and isinstance(args[0], str | bytes | os.PathLike):
        file, is_written = os.path.abspath(os.fsdecode(args[0])), bool(args[2] & (os.O_WRONLY | os.O_RDWR))  # noqa: PTH100
        file = source_from_cache(file) if file.endswith(".pyc") and "__pycache__" in file else file
    elif event == "import" and is_users_code(sys._getframe(1).f_code.co_filename, None):
        file, is_written = f"{folder}{args[0].replace('.', os.sep)}.py", False
    else:
        return
    if _is_in(folder, file) and (file, is_written) not in seen:
        seen.add((file, is_written))
        send_note(Path(file.removeprefix(folder)).as_posix(), is_written)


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
