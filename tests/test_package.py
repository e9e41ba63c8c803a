"""The shape of the three packages: which way imports go, and the names that are promised."""

import ast
import graphlib
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core.errors import TypingError

from rummy_env._rules.presets import FAMILIES

LAYERS = ("rummy_env", "rummy_agents", "rummy_experiments")

# Users' programs rest on these. Add to them with care, and never take one away.
PROMISED = {
    "rummy_env": """
        Action Arrangement BatchEnv CardError Contract Deal Event Game IllegalAction Outcome Position Record RecordError
        Rules RulesError RummyError View arrange env games max_meld_value observation_layout observe
        observe_history rules showdown
    """,
    "rummy_env.compiled": """
        ALLOW BIG_GIN DRAW DROP JOKER LAY_DOWN MAY_I NO_CARD NO_CARDS PASS TAKE allows any_of below best_discards
        calls_left card_at card_value copies count count_after deadwood declarable declare declined discard discardable
        distance_after drawn drop_cost each event events gin_outs hand hand_size has has_dropped has_opened
        highest_ranked including kentucky knock knock_limit knockable known layoffs left_by_lay_down legal loose
        lowest_ranked meld meld_count meldable outs_after own_turn pile players rank_of seat stock_size suit_of thrown
        took top_of_pile total turns uniform unmelded unseen unseen_copies value_of wilds without
    """,
    "rummy_env.open_spiel": "BotAgent load_game",
    "rummy_agents": """
        Agent AgentError Player TextEnv agents beliefs chat_messages check_agent gym_env import_ppo knock_rule make
        parse_move policy sample_world vec_env
    """,
    "rummy_experiments": """
        Estimate Findings Result advise benchmark compare dataset drop_study exploit knock_study load report review run
        simulate stakes sweep tournament train
    """,
}


# Each package's folders, lowest layer first. A folder imports only those in lower layers. A star marks the ones that
# other packages may import.
FOLDERS = {
    "rummy_env": "_base* | _rules* | _kernel* | _family* | _games* render* | _game* | compiled* envs* | open_spiel",
    "rummy_agents": "_core* | _registry* | _heuristics _beliefs _envs* | _td* _ppo* _llm* | _search* | _games*",
    "rummy_experiments": "_options _family _stats _display _workers _luck | _simulation | _studies _play"
    " | _review _games | _benchmark _report _training _web | _cli",
}
LAYER_OF = {
    (package, folder.rstrip("*")): layer
    for package, layers in FOLDERS.items()
    for layer, folders in enumerate(layers.split("|"))
    for folder in folders.split()
}
# The only imports from a higher layer: three public methods whose results are made there.
UPWARD = {
    ("rummy_env._rules.options", "rummy_env.render._rules_text"),  # Rules.describe
    ("rummy_env._game.view", "rummy_env._game.game"),  # View.sample
    ("rummy_env._game.record", "rummy_env._game.replay"),  # Record.replay
    ("rummy_env._game.record", "rummy_env._game.game"),  # the type of its result
}
# The only modules outside a family's folder that may name it.
NAME_A_FAMILY = {
    "rummy_env._rules.presets",  # the registry
    "rummy_env.compiled",  # the public names for compiled agents, some of which are for one family
    "rummy_experiments._studies.knock.chart",  # a study of knocking
    "rummy_experiments._studies.knock.chances",
    "rummy_experiments._training.exploit",  # the exact best response is for Gin
    "rummy_experiments._studies.drop",  # a study of dropping
}
# The compiled functions that a family may lack, since nothing asks them of its games.
NOT_FOR = {
    "knocking": {"wilds", "card_value", "loose"},
    "melding": {"is_time_to_choose", "worth", "try_stopping", "playing_on"},  # its games have no knock or drop to study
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
    found = {(path.name, name) for path, name in imports_under(folder_of(package)) if name.split(".")[0] in barred}
    assert found <= {("open_spiel.py", "pyspiel")}


FILES = {
    ".".join(path.relative_to(folder_of(package).parent).with_suffix("").parts).removesuffix(".__init__"): path
    for package in LAYERS
    for path in folder_of(package).rglob("*.py")
}


def imports_in(path):
    """The dotted names that a file imports, inside functions and for type checking too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Each pair of a module and one of the project's that it imports, but for the UPWARD ones."""
    named = {(module, name) for module, path in FILES.items() for name in imports_in(path)}
    pairs = {(module, name if name in FILES else name.rpartition(".")[0]) for module, name in named}
    assert pairs >= UPWARD
    return sorted(pair for pair in pairs - UPWARD if pair[1] in FILES)


def families_in(text):
    return set(re.findall(r"\._games\.(\w+)", text)) & set(FAMILIES)


def test_a_folder_imports_only_lower_layers(imports):
    def allowed(importer, imported):
        here, there = tuple(importer.split(".")[:2]), tuple(imported.split(".")[:2])
        if here[0] != there[0]:
            return len(there) == 1 or f"{there[1]}*" in FOLDERS[there[0]].split()
        if importer in NAME_A_FAMILY and families_in(imported):
            return True
        return len(here) == 1 or here == there or LAYER_OF.get(there, 99) < LAYER_OF[here]

    assert {tuple(module.split(".")[:2]) for module in FILES if "." in module} == LAYER_OF.keys()
    assert [pair for pair in imports if not allowed(*pair)] == []


def test_no_modules_import_each_other_in_a_circle(imports):
    sorter = graphlib.TopologicalSorter()
    for module, imported in imports:
        sorter.add(module, imported)
    sorter.prepare()  # raises CycleError, with the circle


def test_only_its_own_folders_name_a_family(imports):
    """Whether in an import or in a module's name that is written as text."""
    written = [(module, path.read_text(encoding="utf-8")) for module, path in FILES.items()]
    assert {module for module, text in imports + written if families_in(text) - families_in(module)} == NAME_A_FAMILY


def test_every_package_has_a_folder_for_each_family():
    assert {module for module in FILES if re.fullmatch(r"\w+\._games\.\w+", module)} == {
        f"{package}._games.{family}" for package in LAYERS for family in FAMILIES
    }


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_has_each_compiled_function_that_shared_code_declares(family):
    modules = [module for module, path in FILES.items() if 'by_family("' in path.read_text(encoding="utf-8")]
    functions = {
        each for module in modules for each in vars(importlib.import_module(module)).values() if callable(each)
    }
    lacking = set()
    for declared in (each for each in functions if hasattr(each, "namesake")):
        try:
            found = declared.namesake(family)
        except (TypingError, ModuleNotFoundError):
            lacking.add(declared.__name__)
        else:
            assert len(inspect.signature(found).parameters) == len(inspect.signature(declared).parameters), found
    assert lacking == NOT_FOR.get(family, set())


@pytest.mark.parametrize("name", PROMISED)
def test_the_public_names(name):
    package = importlib.import_module(name)
    assert sorted(package.__all__) == PROMISED[name].split()
    assert [public for public in package.__all__ if getattr(package, public) is None] == []


def test_the_compiled_rules_need_only_the_kernel_and_their_options(imports):
    compiled_rules = re.compile(r"rummy_env\.(_kernel|_games\.\w+\.kernel)\b")
    needed = {there for here, there in imports if compiled_rules.match(here) and not compiled_rules.match(there)}
    options = {f"rummy_env._games.{family}.presets" for family in FAMILIES}
    assert needed == {"rummy_env._rules.limits", "rummy_env._base.files", *options}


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
    assert "rummy_env._games.knocking.family" in loaded
    assert not loaded & {"rummy_env._games.melding.kernel.search", "torch", "distributed", "fastapi", "matplotlib"}
    assert not loaded & {"pandas", "pyarrow", "scipy.special"}, "the hands are played before these slow imports"


@pytest.mark.parametrize("package", LAYERS)
def test_no_module_shares_its_name_with_a_public_function(package):
    modules = {module.name for module in pkgutil.iter_modules([str(folder_of(package))])}
    assert not modules & set(importlib.import_module(package).__all__)
