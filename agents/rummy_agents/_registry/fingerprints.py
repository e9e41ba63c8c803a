"""A hash of a user's object that changes with its code and values, and is the same in every process and Python."""

import ast
import hashlib
import inspect
import linecache
import os
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import is_users_code
from rummy_agents._core.knock_rules import KnockRule
from rummy_agents._core.policy import Policy

_MAX_DEPTH = 32
_PLAIN = (type(None), str, bytes, int, float, np.generic, np.dtype, range)


def fingerprint(thing: Any) -> str:
    return f"object:{_hash(thing, {}, 0)}"


def _hash(thing: Any, seen: dict[int, tuple[Any, str]], depth: int) -> str:
    if isinstance(thing, _PLAIN):
        return repr(thing)
    if id(thing) not in seen and depth < _MAX_DEPTH:
        seen[id(thing)] = thing, "a circle"  # the object is kept, so that no other gets its id
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            content = thing.tobytes()
        else:
            parts = [_hash(part, seen, depth + 1) for part in _parts(thing)]
            content = " ".join(sorted(parts) if isinstance(thing, set | frozenset) else parts).encode(errors="replace")
        seen[id(thing)] = thing, hashlib.sha256(content).hexdigest()
    return seen.get(id(thing), (thing, ""))[1]


def _parts(thing: Any) -> Any:
    """The things that decide how an object behaves. A library's classes and functions count only by their names."""
    kind = type(thing)
    if isinstance(thing, list | tuple | set | frozenset | np.ndarray):
        return thing
    if isinstance(thing, dict):
        return thing.items()
    if isinstance(thing, os.PathLike):
        return [os.fspath(thing)]
    if isinstance(thing, Agent):
        return [thing.spec, thing.version, thing._fingerprint]
    if isinstance(thing, Policy):
        return [thing.function, dict(thing.params), thing.memory]
    if isinstance(thing, KnockRule):
        return [thing.function]
    if isinstance(thing, FunctionType):
        return _function_parts(thing)
    if isinstance(thing, type):
        return _class_parts(thing)
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if inspect.ismethod(thing):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, property):
        return [thing.fget]
    if isinstance(thing, staticmethod | classmethod) or "__wrapped__" in getattr(thing, "__dict__", ()):
        return [thing.__wrapped__]
    if hasattr(kind, "detach") and hasattr(kind, "numpy"):  # a torch tensor
        return [thing.detach().cpu().double().numpy()]
    values = {} if inspect.ismodule(thing) else getattr(thing, "__dict__", {})
    is_network = hasattr(kind, "named_parameters")  # a torch module
    if is_network or not _is_users_class(kind):  # its other attributes may lead to the state of the whole process
        values = {name: value for name, value in values.items() if isinstance(value, (*_PLAIN, np.ndarray))}
    return [kind, values, thing.state_dict() if is_network else None]


def _is_users_function(function: Any) -> bool:
    if not isinstance(function, FunctionType) or function.__code__.co_qualname.startswith("__create_fn__"):
        return False  # that name marks a method that `dataclass` wrote
    return is_users_code(function.__code__.co_filename, function.__module__)


def _is_users_class(kind: type) -> bool:
    try:
        return is_users_code(inspect.getfile(kind), kind.__module__)
    except (TypeError, OSError):  # it is built in, or else was defined in a notebook or a file that was run
        return kind.__module__ == "__main__" or kind.__module__.startswith("<")


def _class_parts(kind: type) -> list[Any]:
    if not _is_users_class(kind):
        return [kind.__name__]
    # Each Python, and `dataclass`, adds attributes of its own, whose names start with two underscores or _abc.
    own = {
        name: value
        for name, value in vars(kind).items()
        if (_is_users_function(value) or not name.startswith(("__", "_abc", "_is_protocol")))
        and not name.startswith("__annotate")  # the function that Python 3.14 makes of the annotations
    }
    return [own, kind.__bases__]


def _function_parts(function: FunctionType) -> list[Any]:
    parts: list[Any] = [getattr(function, "__wrapped__", None)]
    code = function.__code__
    if not _is_users_function(function):
        return [*parts, function.__name__]
    used = [function.__globals__.get(name) for name in sorted(_names(code))]
    helpers = [each for each in used if callable(each)]  # other globals may be logs or counters, which change
    closed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*parts, _syntax(code) or _bytecode(code), function.__defaults__, function.__kwdefaults__, closed, helpers]


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _bytecode(code: CodeType) -> list[Any]:
    """What stands for a function whose source cannot be found. It differs from one Python to the next."""
    constants = [_bytecode(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    return [code.co_code, code.co_names, constants]


def _syntax(code: CodeType) -> str | None:
    """A function's syntax tree, which leaves out comments and layout, if exactly one function starts on its line."""
    linecache.checkcache(code.co_filename)
    found = [
        node
        for node in _functions_in("".join(linecache.getlines(code.co_filename)))
        if getattr(node, "name", "<lambda>") == code.co_name
        and (getattr(node, "decorator_list", None) or [node])[0].lineno == code.co_firstlineno
    ]
    return _tree_text(found[0]) if len(found) == 1 else None


@lru_cache(maxsize=16)
def _functions_in(source: str) -> list[ast.FunctionDef | ast.Lambda]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    except SyntaxError:
        return []


def _tree_text(node: Any) -> str:
    """As `ast.dump`, but without the empty fields, of which later Pythons have more."""
    if isinstance(node, list):
        return f"[{','.join(map(_tree_text, node))}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = (f"{name}={_tree_text(value)}" for name, value in ast.iter_fields(node) if value not in (None, []))
    return f"{type(node).__name__}({','.join(fields)})"
