"""The shape of the three packages: which way imports go, and the names that are promised."""

import ast
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

LAYERS = ("rummy_env", "rummy_agents", "rummy_experiments")

# Users' programs rest on these. Add to them with care, and never take one away.
PROMISED = {
    "rummy_env": """
        Action Arrangement BatchEnv CardError Contract Deal Event Game IllegalAction Outcome Position Record RecordError
        Rules RulesError RummyError View arrange env games max_meld_value observation_layout observe rules showdown
    """,
    "rummy_env.compiled": """
        ALLOW BIG_GIN DRAW JOKER LAY_DOWN MAY_I NO_CARD NO_CARDS PASS TAKE allows any_of below best_discards calls_left
        card_at card_value copies count deadwood declined discard discardable drawn each event events hand hand_size has
        has_opened highest_ranked including kentucky knock knock_limit knockable known layoffs left_by_lay_down legal
        loose lowest_ranked meld meld_count meldable pile players rank_of seat stock_size suit_of thrown took
        top_of_pile total turns uniform unmelded unseen unseen_copies value_of wilds without
    """,
    "rummy_agents": """
        Agent AgentError Player agents beliefs check_agent gym_env import_ppo knock_rule make policy sample_world
        vec_env
    """,
    "rummy_experiments": """
        Estimate Findings Result advise compare exploit knock_study load report run simulate stakes sweep tournament
        train
    """,
}


def folder_of(package):
    return Path(importlib.import_module(package).__file__).parent


def imports_under(folder):
    """Each module imported in a folder's files, inside functions too, with the file that does it."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path}: the compile cache follows only absolute imports"
                yield path, node.module
            elif isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)


@pytest.mark.parametrize("package", LAYERS)
def test_imports_go_one_way(package):
    barred = {*LAYERS[LAYERS.index(package) + 1 :], "tests", "pyspiel"}
    assert not [found for found in imports_under(folder_of(package)) if found[1].partition(".")[0] in barred]


@pytest.mark.parametrize("name", PROMISED)
def test_the_public_names(name):
    package = importlib.import_module(name)
    assert sorted(package.__all__) == PROMISED[name].split()
    assert [public for public in package.__all__ if getattr(package, public) is None] == []


def test_the_kernel_needs_only_the_presets():
    imported = {module for _, module in imports_under(folder_of("rummy_env._kernel")) if module.startswith("rummy_")}
    assert {module for module in imported if not module.startswith("rummy_env._kernel")} == {"rummy_env._rules.presets"}


def test_the_reference_engine_shares_nothing_with_the_product():
    files = (Path(__file__).parent / "reference").glob("*.py")
    assert not [path for path in files if "rummy_" in path.read_text(encoding="utf-8")]


def test_a_gin_user_loads_neither_the_melding_engine_nor_any_extra():
    code = (
        "import sys, rummy_experiments as lab; lab.simulate('gin', ['greedy', 'random'], hands=2); print(*sys.modules)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "rummy_env._kernel.knocking.turn" in loaded
    assert not loaded & {"rummy_env._kernel.melding.turn", "torch", "distributed", "fastapi", "matplotlib"}


@pytest.mark.parametrize("package", LAYERS)
def test_no_module_shares_its_name_with_a_public_function(package):
    modules = {module.name for module in pkgutil.iter_modules([str(folder_of(package))])}
    assert not modules & set(importlib.import_module(package).__all__)
