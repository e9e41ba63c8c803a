"""The shape of the three packages: which way imports go, and the names that are promised."""

import ast
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

LAYERS = ("rummy_env", "rummy_agents", "rummy_experiments")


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


def test_the_kernel_needs_only_the_presets():
    imported = {module for _, module in imports_under(folder_of("rummy_env._kernel")) if module.startswith("rummy_")}
    assert {module for module in imported if not module.startswith("rummy_env._kernel")} == {"rummy_env._presets"}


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
