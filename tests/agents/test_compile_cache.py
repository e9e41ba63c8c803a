"""The compile cache, across processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rummy_env
from rummy_env._kernel.compiler.cache import _sources_digest
from rummy_experiments import simulate

NOTICE = "Compiling the engine"

NEW_AGENT = """
import rummy_agents, rummy_experiments
from rummy_env import compiled

@rummy_agents.policy(games="knocking")
def hasty(view, params, memory, rng):
    for card in compiled.each(compiled.knockable(view) & compiled.hand(view)):
        return compiled.knock(card)
    return compiled.DRAW

print(rummy_experiments.simulate("knock", [hasty, "greedy"], hands=20, workers=1).hands["turns"].max())
"""
A_RULE = "from rummy_env._kernel.layout import discard; print(discard(16))"


def python(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), NOTICE in done.stderr


def test_a_new_policy_plays_in_a_second_process_without_compiling_the_engine(capsys):
    simulate("knock", ["random", "greedy"], hands=2, workers=1)
    exec(NEW_AGENT, {})
    assert capsys.readouterr().out == "2\n"
    assert python(NEW_AGENT.replace("hasty", "another")) == ("2", False)


def test_a_free_threaded_python_has_a_cache_of_its_own(monkeypatch):
    def digest(flags):
        monkeypatch.setattr(sys, "abiflags", flags, raising=False)
        return _sources_digest.__wrapped__("rummy_env._kernel.play", "knocking")

    assert digest("") == digest("") != digest("t")


def test_the_cache_follows_edits_and_outlives_damage(tmp_path, monkeypatch):
    """`discard` inlines `index_of`, from another file, which Numba's own cache would not notice."""
    shutil.copytree(Path(rummy_env.__file__).parent, tmp_path / "rummy_env")
    (tmp_path / "rummy_env" / "__init__.py").write_text("")
    monkeypatch.chdir(tmp_path)
    cache = tmp_path / "cache"
    monkeypatch.setenv("RUMMY_CACHE_DIR", str(cache))
    assert python(A_RULE, NUMBA_CACHE_LOCATOR_CLASSES="InTreeCacheLocator") == ("16", True)

    cards = tmp_path / "rummy_env" / "_kernel" / "cards.py"
    cards.write_text(cards.read_text().replace("card - 3 * (card >> 4)", "card + 100"))
    assert python(A_RULE, NUMBA_CACHE_LOCATOR_CLASSES="InTreeCacheLocator") == ("119", True)

    for file in cache.rglob("*.nbc"):
        file.write_bytes(b"")
    assert [python(A_RULE), python(A_RULE)] == [("119", True), ("119", False)]

    assert python(A_RULE, RUMMY_CACHE_DIR=str(cards / "cannot be made")) == ("119", True)
