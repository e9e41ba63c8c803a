"""`rummy warm`."""

import os
import subprocess
import sys

from rummy_env._kernel.compiler.cache import folder_of
from rummy_experiments._simulation.playing.warming import prune

USES = """
import rummy_env, rummy_experiments
rummy_experiments.simulate("knock", ["expert", "champion"], hands=2, records=1)
batch = rummy_env.BatchEnv("gin", 2, features=True)
batch.reset()
batch.step(batch.random_actions())
"""


def test_nothing_is_left_to_compile_after_it(rummy):
    assert {"gin", "knock"} <= set(rummy.json("warm", "gin", "--workers", 1)["games"])
    done = subprocess.run([sys.executable, "-c", USES], env=os.environ, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "gni" in rummy.refusal("warm", "gni")


def test_pruning_removes_only_stale_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_CACHE_DIR", str(tmp_path))
    kept = {folder_of("rummy_env._kernel.play", family) for family in ("knocking", "melding")} | {tmp_path / "notes"}
    stale = {tmp_path / f"rummy_env._kernel.{module}-{'0' * 16}" for module in ("play", "since_removed")}
    for folder in kept | stale:
        folder.mkdir()
        (folder / "file").touch()
    assert prune() == 2
    assert set(tmp_path.iterdir()) == kept
