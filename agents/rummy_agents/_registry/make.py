"""Turning a name, a class or a policy into an agent."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from rummy_agents._core.agent import Agent
from rummy_agents._core.batch_agent import BatchAgent
from rummy_agents._core.compiled_agent import CompiledAgent
from rummy_agents._core.faults import AgentError
from rummy_agents._core.knock_rules import ruled
from rummy_agents._core.policy import Policy, located
from rummy_agents._core.python_agent import PythonAgent
from rummy_agents._core.spec import COMMANDS, Spec, parse, spelled
from rummy_agents._registry.built_in import BUILT_IN
from rummy_agents._registry.fingerprints import fingerprint
from rummy_agents._registry.loading import load_object, main_file
from rummy_env._base.errors import quoted, unknown

AgentLike: TypeAlias = Any  # whatever `make` takes


def agents() -> tuple[str, ...]:
    """The names of the shipped agents."""
    return tuple(BUILT_IN)


def make(agent: AgentLike, /, **params: Any) -> Agent:
    """An agent, with some of its parameters set.

    Args:
        agent: text of the form `[label=]source[:key=value,…]`; the path of a weights file; a class with `act(view)` or
            `act_batch(observations, masks)`, or an instance of one; a `policy`, or a tuple of policies for different
            games; or an agent.
    """
    return _make(agent, params, built_in_only=False)


def make_built_in(spec: str) -> Agent:
    """An agent from text that is not trusted: it may name shipped agents, and no file, module or command."""
    return _make(spec, {}, built_in_only=True)


def _make(agent: AgentLike, params: dict[str, Any], built_in_only: bool) -> Agent:
    if isinstance(agent, Agent):
        return agent._remake(**params) if params else agent
    if isinstance(agent, os.PathLike):
        spec = Spec(None, os.fspath(agent), {}, os.fspath(agent))
    elif isinstance(agent, str):
        spec = parse(agent)
    else:
        return _described(_from_object, agent, _name_of(agent), None, params, built_in_only)
    if built_in_only and spec.source.lower() not in BUILT_IN:
        raise AgentError(f"{quoted(spec.source)} is not a shipped agent")
    return _described(_from_source, spec.source, spec.source, spec.label, spec.params | params, built_in_only)


def _described(
    build: Callable[[Any, dict[str, Any]], Agent],
    source: Any,
    source_name: str,
    label: str | None,
    params: dict[str, Any],
    built_in_only: bool,
) -> Agent:
    """Build an agent, and give it its name, spec, version and fingerprint."""
    given = {key: value.item() if hasattr(value, "item") and not value.ndim else value for key, value in params.items()}
    given = {key: getattr(value, "spec", None) or value for key, value in given.items()}
    text = spelled(source_name, given)
    resolved, mark, base, files = dict(given), "", None, None
    shipped = BUILT_IN.get(source.lower()) if isinstance(source, str) else None
    try:
        if shipped and given.get("base") is not None:
            base = resolved["base"] = _make(given["base"], {}, built_in_only)
        if isinstance(given.get("knock_rule"), str):
            if built_in_only:
                raise AgentError("a knock rule is not part of a shipped agent")
            resolved["knock_rule"], mark, files = load_object(given["knock_rule"])
        made = ruled(shipped.make(resolved) if shipped else build(source, resolved))
    except AgentError as error:
        shown = source_name if source_name.lower() == "llm" else text  # a key may be among its parameters by mistake
        raise AgentError(f"agent {quoted(shown)}: {error}" if given else str(error)) from error.__cause__
    plain = all(value is None or isinstance(value, str | int | float) for value in given.values())
    plain &= not (given and source_name.startswith(COMMANDS))  # its parameters would be read as its command
    made.name = label or text
    made.spec = text if plain and isinstance(source, str) else None
    made.version = resolved.get("version", max(shipped.versions)) if shipped else None
    is_shipped = shipped is not None or (isinstance(source, str) and source.endswith(".safetensors"))
    made._is_shipped_code = is_shipped and not given.get("knock_rule") and (not base or base._is_shipped_code)
    made._is_shipped_code &= not source_name.startswith(COMMANDS)
    mark += "" if made.spec else fingerprint((source, given))
    made._fingerprint += mark
    made._files = made._files or files or (base._files if base else None)
    made._remake = partial(make, source, **given)
    return made


def _from_source(source: str, params: dict[str, Any]) -> Agent:
    if source.startswith("exec:"):
        return located("_core.external:ExternalAgent")(source.removeprefix("exec:"), **params)
    if source.startswith("eaai:"):
        return located("_core.eaai:EaaiAgent")(source.removeprefix("eaai:"), **params)
    if source.lower() == "llm":
        return located("_llm.agent:LanguageModel")(**params)
    if is_folder := os.path.isdir(folder := os.path.expanduser(source)):  # noqa: PTH111, PTH112 (Path can raise)
        source = main_file(Path(folder)).as_posix()
    if "::" in source or source.endswith(".py"):
        made, mark, files = load_object(source, partial(_from_object, params=params), at_home=is_folder)
        made._fingerprint, made._files = mark + made._fingerprint, files
        return made
    if source.endswith(".safetensors"):
        return located("_core.weights:agent_from")(source, params)
    if file := re.match(r"(.*\.py):", source):
        raise AgentError(f"name the class or policy after two colons, as in {file[1]}::Name")
    if source.partition(":")[0].lower() in (*BUILT_IN, "llm"):
        raise AgentError(f"cannot read {quoted(source)}: write each parameter as key=value")
    raise AgentError(unknown("agent", source, BUILT_IN))


def _from_object(thing: Any, params: dict[str, Any]) -> Agent:
    if isinstance(thing, Agent):
        return make(thing, **params)._labelled(thing.name)
    policies = tuple(thing) if isinstance(thing, tuple | list) else (thing,)
    if policies and all(isinstance(each, Policy) for each in policies):
        return CompiledAgent(policies, params)
    if callable(getattr(thing, "act_batch", None)):
        return BatchAgent(thing, params)
    if callable(getattr(thing, "act", None)):
        return PythonAgent(thing, params)
    kinds = "a name, a class with act(view) or act_batch(observations, masks), or a @policy function"
    raise AgentError(f"{quoted(thing)} is not an agent: give {kinds}")


def _name_of(thing: Any) -> str:
    thing = thing[0] if isinstance(thing, tuple | list) and thing else thing
    thing = thing.function if isinstance(thing, Policy) else thing
    return str(getattr(thing, "__name__", type(thing).__name__))
