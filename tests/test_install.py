"""The product as users get it: installed outside the checkout, where it cannot write."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("rummy_env", "agents/rummy_agents", "experiments/rummy_experiments")
PIP = (sys.executable, "-m", "pip", "--quiet")
ALONE = ("--no-deps", "--no-index", "--no-build-isolation")  # the dependencies are this environment's
CHAMPION = ("simulate", "gin", "champion", "greedy", "--hands", "20", "--luck")
WEB_TABLE = """
import socket, subprocess, sys, time, httpx2
with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
server = subprocess.Popen([sys.executable, "-m", "rummy_experiments._cli", "serve", "--port", str(port)])
try:
    while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
        time.sleep(0.1)
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
    client.post("/api/games", json={"game": "gin", "opponents": ["champion"]}).raise_for_status()
    print(client.get("/js/review.js").raise_for_status().text)
finally:
    server.terminate()
"""


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.stat().st_size for path in files}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of what would be committed, so that a file that git ignores is missed here too."""
    folder = tmp_path_factory.mktemp("clone")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run(*git, *words, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_is_whole_and_runs(source, clone, tmp_path):
    site, requirement = tmp_path / "site", f"git+{clone.as_uri()}"
    if source == "wheel":
        run(*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, clone)
        [requirement] = tmp_path.glob("*.whl")
    run(*PIP, "install", *ALONE, "--no-compile", "--target", site, requirement)
    for package in PACKAGES:  # weights and web files included
        assert files_in(site / Path(package).name) == files_in(ROOT / package)

    installed = files_in(site)
    for path in (site, *site.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PYTHONVERBOSE": "1"}}
        words = ("simulate", "gin-standard", "greedy", "random", "--hands", "100", "--json")
        done = subprocess.run([site / "bin" / "rummy", *words], capture_output=True, text=True, check=True, **options)
        assert json.loads(done.stdout)["summary"][0]["hand_win_rate"] > 0.9
        assert not any(str(ROOT / package) in done.stderr for package in PACKAGES), "it imported the checkout"
        assert "import 'torch'" not in done.stderr and "import 'numba'" in done.stderr
        if source == "wheel":
            options["env"].pop("PYTHONVERBOSE")
            assert "champion" in run(site / "bin" / "rummy", *CHAMPION, **options)
            assert "the judge's review" in run(sys.executable, "-c", WEB_TABLE, **options).lower()
        assert run(site / "bin" / "rummy", "--version", **options).startswith("rummy-lab 0.")
        assert files_in(site) == installed, "it wrote beside its code"
    finally:
        for path in (site, *site.rglob("*")):
            path.chmod(path.stat().st_mode | 0o200)
