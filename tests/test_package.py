"""The shape of the three packages: which way imports go, and the names that are promised."""

import ast
import graphlib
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
        ALLOW BIG_GIN DRAW DROP JOKER LAY_DOWN MAY_I NO_CARD NO_CARDS PASS TAKE allows any_of below best_discards
        calls_left card_at card_value copies count count_after deadwood declarable declare declined discard discardable
        distance_after drawn drop_cost each event events hand hand_size has has_dropped has_opened highest_ranked
        including kentucky knock knock_limit knockable known layoffs left_by_lay_down legal loose lowest_ranked meld
        meld_count meldable outs_after pile players rank_of seat stock_size suit_of thrown took top_of_pile total turns
        uniform unmelded unseen unseen_copies value_of wilds without
    """,
    "rummy_env.open_spiel": "BotAgent load_game",
    "rummy_agents": """
        Agent AgentError Player agents beliefs check_agent gym_env import_ppo knock_rule make policy sample_world
        vec_env
    """,
    "rummy_experiments": """
        Estimate Findings Result advise compare dataset drop_study exploit knock_study load report review run simulate
        stakes sweep tournament train
    """,
}


# Each package's folders, lowest layer first. A folder imports only those in lower layers. A star marks the ones that
# other packages may import.
FOLDERS = {
    "rummy_env": "_base* | _rules* | _kernel* | _games* _families* | _game* | _position render* compiled* | envs*"
    " | open_spiel",
    "rummy_agents": "_core* | _registry* | _games* _heuristics _beliefs _envs* _llm | _td* _ppo* | _search*",
    "rummy_experiments": "_options _family _games _stats _display _workers _luck | _simulation | _studies _play"
    " | _review | _training _web | _cli",
}
LAYER_OF = {
    (package, folder.rstrip("*")): layer
    for package, layers in FOLDERS.items()
    for layer, folders in enumerate(layers.split("|"))
    for folder in folders.split()
}
# The only functions that may import from a higher layer.
LOOK_UPWARD = {"sample", "replay", "describe", "prompt", "__str__", "_repr_png_"}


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


def imports_in(node):
    """The dotted names imported under a syntax node, but for those that are only types or that may look upward."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif getattr(getattr(node, "test", None), "id", "") != "TYPE_CHECKING" and (
        getattr(node, "name", "") not in LOOK_UPWARD
    ):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child)


@pytest.fixture(scope="module")
def graph():
    """Each of the project's modules, with those that it imports."""
    files = {
        ".".join(path.relative_to(folder_of(package).parent).with_suffix("").parts).removesuffix(".__init__"): path
        for package in LAYERS
        for path in folder_of(package).rglob("*.py")
    }
    names = {module: set(imports_in(ast.parse(path.read_text(encoding="utf-8")))) for module, path in files.items()}
    return {
        module: {name if name in files else name.rpartition(".")[0] for name in imported} & files.keys()
        for module, imported in names.items()
    }


def test_a_folder_imports_only_lower_layers(graph):
    def allowed(importer, imported):
        here, there = tuple(importer.split(".")[:2]), tuple(imported.split(".")[:2])
        if here[0] != there[0]:
            return len(there) == 1 or f"{there[1]}*" in FOLDERS[there[0]].split()
        if "_games" in (here[-1], there[-1]):  # a family's folder has a part for each layer
            return True
        return len(here) == 1 or here == there or LAYER_OF.get(there, 99) < LAYER_OF[here]

    assert {tuple(module.split(".")[:2]) for module in graph if "." in module} == LAYER_OF.keys()
    assert [(module, other) for module in graph for other in sorted(graph[module]) if not allowed(module, other)] == []


def test_no_modules_import_each_other_in_a_circle(graph):
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


@pytest.mark.parametrize("name", PROMISED)
def test_the_public_names(name):
    package = importlib.import_module(name)
    assert sorted(package.__all__) == PROMISED[name].split()
    assert [public for public in package.__all__ if getattr(package, public) is None] == []


def test_the_kernel_needs_no_rule_options_but_their_limits():
    imported = {module for _, module in imports_under(folder_of("rummy_env._kernel")) if module.startswith("rummy_")}
    assert {module for module in imported if not module.startswith("rummy_env._kernel")} == {
        "rummy_env._rules.limits",
        "rummy_env._base.files",
    }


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
