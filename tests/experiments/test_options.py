"""A run's function, command, study file and manifest all follow from one model of its options."""

import inspect
import json
import pickle
import time
from typing import Annotated

import pytest
import typer

import rummy_experiments
from rummy_agents import AgentError
from rummy_env import RulesError, RummyError
from rummy_experiments import simulate
from rummy_experiments._cli import commands
from rummy_experiments._options import models
from rummy_experiments._options.option import Option, declared
from rummy_experiments._studies.contests.tournaments import Tournament
from rummy_experiments._studies.study_file import read_study

# What release 0.2.0's functions took, with the positional arguments before the star. Programs rest on these.
PLAY = "players seed workers cluster out progress verify"
RELEASED = {
    "simulate": f"game agents * hands matches totals records luck on_illegal {PLAY}",
    "tournament": f"game agents * bots format hands matches repeats measure luck anchor time_limit on_illegal {PLAY}",
    "compare": f"game first second * hands matches measure luck margin alpha time_limit on_illegal {PLAY}",
    "stakes": f"game agents * rounds kitty joins leaves bankroll time_limit on_illegal {PLAY}",
    "sweep": f"game agents * vary vary_rules hands matches {PLAY}",
    "knock-study": f"game * base knocks panel hands matches measure chart_hands totals chart_measure {PLAY}"
    " thumb_games",
    "drop-study": f"game * base opponent hands {PLAY}",
    "dataset": f"game agents * hands features hidden {PLAY}",
    "train": "game algo * out steps minutes players seed checkpoints against eval_hands eval_matches workers progress",
    "exploit": "game agent * steps hands matches exact samples players seed workers out progress",
}
RENAMED_FLAGS = {
    "rules": "rule",
    "knocks": "knock",
    "vary_rules": "vary-rule",
    "opponents": "opponent",
    "settings": "set",
}


@pytest.mark.parametrize("model", models.STUDY_FILE_KINDS + models.TRAINING_KINDS, ids=lambda model: model.kind)
def test_the_function_and_the_command_have_every_option_with_its_help(model):
    function = getattr(rummy_experiments, model.kind.replace("-", "_"))
    parameters = inspect.signature(function).parameters
    positional, keywords = map(str.split, RELEASED[model.kind].split("*"))
    assert [name for name, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD] == positional
    assert {*keywords} < parameters.keys()
    assert pickle.loads(pickle.dumps(function)) is function

    params = {param.name: param for param in typer.main.get_command(commands()).commands[model.kind].params}
    assert params.keys() - {"as_json"} == declared(model).keys() == function.model.model_fields.keys()
    for name, (_, option, default) in declared(model).items():
        assert {*(option.parts or [name])} <= parameters.keys()
        assert function.model.model_fields[name].default == default or default is ...
        assert option.help in params[name].help and option.help in " ".join(function.__doc__.split())
        assert params[name].opts[0] in (name, f"--{RENAMED_FLAGS.get(name, name.replace('_', '-'))}")


PAIR = {"game": "gin", "agents": ["greedy", "simple"]}
SMALL = {
    "tournament": PAIR | {"hands": 2, "format": "gauntlet", "time_limit": 3, "rules": {"knock_limit": 5}},
    "compare": PAIR | {"matches": 2, "alpha": 0.1, "measure": "points"},
    "stakes": PAIR | {"rounds": 3, "leaves": {"greedy": 3}, "kitty": True},
    "sweep": PAIR | {"hands": 2, "vary": {"knock": "0,5"}, "vary_rules": {"wall": "2..4..2"}},
    "knock-study": {"game": "gin", "base": "greedy", "knocks": ["0", "9"], "panel": ["simple"], "hands": 2}
    | {"chart_hands": 0},
    "simulate": PAIR | {"matches": 2, "totals": "85,60", "time_limit": 3, "on_illegal": "retry", "records": 1},
}


def as_words(keys):
    for name, value in keys.items():
        values = [f"{key}={it}" for key, it in value.items()] if isinstance(value, dict) else value
        for each in values if isinstance(values, list) else [values]:
            flag = [] if name in ("game", "agents") else [f"--{RENAMED_FLAGS.get(name, name.replace('_', '-'))}"]
            yield from flag if each is True else [*flag, each]


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


@pytest.mark.parametrize("kind", SMALL)
def test_the_function_the_command_and_the_file_write_one_manifest(kind, rummy, tmp_path, monkeypatch):
    monkeypatch.setattr("rummy_experiments._display.plots.saved", lambda figure, path: figure)
    monkeypatch.chdir(tmp_path)
    keys, function = SMALL[kind] | {"seed": 7}, getattr(rummy_experiments, kind.replace("-", "_"))
    (tmp_path / "study.toml").write_text("\n".join(f"{k} = {as_toml(v)}" for k, v in (keys | {"kind": kind}).items()))
    rummy("run", "study.toml", "--out", "file", "--workers", 1)
    rummy(kind, *as_words(keys), "--out", "command", "--workers", 1)
    function(keys.pop("game"), *keys.pop("agents") if kind == "compare" else (), **keys, out="function", workers=1)
    runs = [
        json.loads((tmp_path / out / "manifest.json").read_text())["run"] for out in ("file", "command", "function")
    ]
    assert runs[0] == runs[1] == runs[2] and runs[0]["seed"] == 7

    deciding = read_study("study.toml").deciding().keys()
    as_planned = {"hands", "matches", "players"} if kind == "simulate" else set()  # they become samples and rules
    assert deciding - as_planned <= runs[0].keys() and not {"workers", "out", "verify"} & runs[0].keys()


def test_an_option_is_added_in_one_line():
    class Sponsored(models.TournamentOptions):
        kind = "tournament"
        prize: Annotated[int, Option("What the winner gets.", ge=0)] = 5

    class Cup(Sponsored, Tournament):
        pass

    function = Cup.function()
    assert inspect.signature(function).parameters["prize"].default == 5 and "prize: What the" in function.__doc__
    assert Cup.of(**PAIR, hands=2, seed=1, prize="1e3").model_dump()["prize"] == 1000
    with pytest.raises(RummyError, match="prize: input should be greater than or equal to 0"):
        function(**PAIR, hands=2, prize=-1)


def test_a_refusal_keeps_its_class():
    with pytest.raises(RulesError, match="unknown game"):
        simulate("jin", PAIR["agents"], hands=2)
    with pytest.raises(AgentError, match="base: unknown agent"):
        rummy_experiments.knock_study("gin", base="gredy")
    with pytest.raises(TypeError, match="hnds"):
        simulate(**PAIR, hnds=2)


def test_simulate_holds_an_agent_to_a_time_limit():
    class Hanging:
        def act(self, view):
            time.sleep(60)

    with pytest.raises(AgentError, match=r"time limit of 0\.1 s"):
        simulate("gin", [Hanging, "greedy"], hands=2, time_limit=0.1, workers=1)
