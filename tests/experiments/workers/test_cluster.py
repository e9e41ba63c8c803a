"""A real scheduler and two worker processes, all on loopback."""

import importlib
import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from rummy_agents import make
from rummy_agents._core.hosted import HostedAgent
from rummy_agents._core.weights import About, Weights
from rummy_agents._ppo.network import Architecture, layer_shapes
from rummy_env import RummyError, rules
from rummy_env._game.setup import Setup
from rummy_env.envs._layout import VERSION
from rummy_experiments import compare, load, simulate, sweep, tournament
from rummy_experiments._workers import cluster as cluster_module
from rummy_experiments._workers.pool import Job

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
BOTS = """
import rummy_agents
from rummy_env import compiled
from cluster_bots_helper import pick

class Plain:
    def act(self, view):
        return pick(view.legal_actions())

@rummy_agents.policy(games="knocking")
def quick(view, params, memory, rng):
    return compiled.legal(view)[0]
"""


DASK = "from dask.__main__ import main; main()"
BARE_DASK = f"import sys; sys.modules.update(rummy_env=None, rummy_agents=None, rummy_experiments=None); {DASK}"


@contextmanager
def started(home, *programs):
    """A scheduler that lacks Rummy Lab, and a worker with two threads for each program."""
    with ExitStack() as stack:

        def start(program, *words):
            log = stack.enter_context((home / "log").open("a"))
            command = [sys.executable, "-c", program, *words, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=home, stdout=log, stderr=log))
            stack.callback(process.kill)
            return process

        scheduler = start(BARE_DASK, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        while not (found := home / "scheduler.json").exists() or not found.read_text().rstrip().endswith("}"):
            assert scheduler.poll() is None, (home / "log").read_text()
            time.sleep(0.1)
        address = json.loads(found.read_text())["address"]
        workers = [start(program, "worker", address, "--nthreads", "2", "--no-nanny") for program in programs]
        yield SimpleNamespace(address=address, workers=workers, scheduler=scheduler)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster"), DASK, DASK) as cluster:
        yield cluster


def untimed(table):
    return table.drop(columns=table.filter(like="_seconds").columns)


def test_users_files_travel_to_workers_that_lack_them(cluster, tmp_path, monkeypatch):
    (tmp_path / "bots.py").write_text(BOTS)
    (tmp_path / "cluster_bots_helper.py").write_text("def pick(actions):\n    return actions[-1]\n")
    agents = [make(f"{name}={tmp_path}/bots.py::{name}") for name in ("Plain", "quick")] + ["greedy", "exec:false"]
    here = tournament("knock", agents, hands=20, seed=0, workers=1)
    portable = HostedAgent._portable

    def packed_and_deleted(agent):
        """The workers share this disk, so the files go as soon as they have been read."""
        packed = portable(agent)
        for file in tmp_path.glob("*.py") if agent.name == "Plain" else ():
            file.unlink()
        return packed

    monkeypatch.setattr(HostedAgent, "_portable", packed_and_deleted)
    there = tournament("knock", agents, hands=20, seed=0, cluster=cluster.address)
    assert not list(tmp_path.glob("*.py"))
    assert there.standings["forfeits"].tolist() == [0, 0, 0, 3]
    assert all(untimed(there.tables[name]).equals(untimed(table)) for name, table in here.tables.items())


def test_weights_travel_too(cluster, tmp_path):
    gin, rng, file = rules("gin"), np.random.default_rng(0), tmp_path / "net.safetensors"
    shape = Architecture(kind="mlp", features=False, actions=Setup(gin).action_count, activation="relu", trunk=(4,))
    tensors = {}
    for name, size in layer_shapes(shape, gin).items():
        tensors |= {f"{name}.weight": rng.random(size, np.float32), f"{name}.bias": rng.random(size[0], np.float32)}
    about = {"algo": "ppo", "game": "gin", "rules": gin.options, "observation_version": VERSION, "recipe": {}}
    Weights(About(architecture=shape.model_dump(), **about), tensors).save(file)
    agents = [make(file), "greedy"]
    file.unlink()
    here = simulate(gin, agents, hands=20, workers=1)
    assert simulate(gin, agents, hands=20, cluster=cluster.address).hands.equals(here.hands)


def test_a_worker_that_lacks_the_package_is_named_as_the_cause(tmp_path):
    with started(tmp_path, BARE_DASK) as bare, pytest.raises(RummyError, match=r"rummy_experiments.*install rummy-lab"):
        simulate("gin", ["greedy", "greedy"], hands=2, cluster=bare.address)


def test_a_library_that_a_worker_lacks_is_not_the_bots_fault(cluster, tmp_path, monkeypatch):
    (libraries := tmp_path / "lib" / "site-packages").mkdir(parents=True)
    (libraries / "only_here.py").write_text("def pick(actions):\n    return actions[-1]\n")
    monkeypatch.syspath_prepend(libraries)
    (bot := tmp_path / "bots" / "bots.py").parent.mkdir()
    bot.write_text(BOTS.replace("cluster_bots_helper", "only_here"))
    with pytest.raises(RummyError, match=r"worker lacks .*only_here"):
        tournament("knock", [f"{bot}::Plain", "greedy"], hands=2, cluster=cluster.address)


class FromCheckpoint:
    """Plays the first or the last legal move, as its file said when first read, and one batch at a time."""

    def __init__(self, path):
        self.path, self.pick, self.is_busy = path, None, False

    def act_batch(self, observations, masks):
        assert not self.is_busy, "two threads call one instance"
        self.pick = int(self.path.read_text()) if self.pick is None else self.pick
        self.is_busy = True
        time.sleep(0.001)
        self.is_busy = False
        return np.array([np.flatnonzero(mask)[self.pick] for mask in masks])


def test_each_run_and_each_thread_has_its_own_instance(cluster, tmp_path):
    checkpoint, gin, scores = tmp_path / "checkpoint", rules("gin", turn_limit=10), []
    for pick in ("0", "-1"):
        checkpoint.write_text(pick)
        keys = {"vary_rules": {"gin_bonus": range(20, 28)}, "hands": 20}
        here, there = (
            sweep(gin, [FromCheckpoint(checkpoint), "greedy"], **keys, **where).summary
            for where in ({"workers": 1}, {"cluster": cluster.address})
        )
        assert there.equals(here)
        scores.append(here["mean_score"][0])
    assert scores[0] != scores[1]


def test_a_comparison_stops_at_the_same_hand(cluster, rummy):
    printed = rummy.json("compare", "gin", "greedy", "greedy:knock=5", "--cluster", cluster.address)
    here = compare("gin", "greedy", "greedy:knock=5", workers=1)
    assert (printed["games"], printed["difference"]) == (here.games, here.difference)


def test_an_agents_failure_comes_back_with_its_record(cluster):
    with pytest.raises(RummyError, match="exited with status 1") as caught:
        simulate("gin", ["exec:false", "greedy"], hands=2, cluster=cluster.address)
    assert caught.value.record.replay().seat == caught.value.seat


class Copy(Job):
    """Reads a file on the worker."""

    agents = ()

    def __init__(self, path):
        self.path = path

    def __call__(self):
        return self.path.read_text()


def test_a_jobs_own_error_is_not_taken_for_a_lost_scheduler(cluster, tmp_path):
    with cluster_module.ClusterWorkers(cluster.address) as workers, pytest.raises(RummyError) as caught:
        list(workers.in_order([Copy(tmp_path / "missing")]))
    assert str(caught.value).startswith("a job failed on a worker, with FileNotFoundError")


def test_workers_limits_the_jobs_that_a_cluster_holds(cluster, tmp_path):
    (tmp_path / "file").write_text("text")
    jobs = iter([Copy(tmp_path / "file")] * 9)
    with cluster_module.ClusterWorkers(cluster.address, 2) as workers:
        assert next(workers.in_order(jobs)) == "text"
    assert len(list(jobs)) == 7


def test_libraries_on_the_import_path_are_not_taken_for_the_users_code(tmp_path, monkeypatch):
    files = {
        "target/by_pip.py": "",
        "target/by_pip-1.dist-info/RECORD": "by_pip.py,,\n",
        "target/by_pip-1.dist-info/METADATA": "Name: by_pip\n",
        "target/beside_it.py": "",
        "modules/lib/site-packages/by_the_admin.py": "",
        "project/my_own.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for file in tmp_path.rglob("*.py"):
        monkeypatch.syspath_prepend(file.parent)
        importlib.import_module(file.stem)
    found = {module.__name__ for module in cluster_module._users_modules()}
    assert found >= {"beside_it", "my_own"}
    assert not found & {"by_pip", "by_the_admin", "numpy", "json", "pydantic", "rummy_env"}


def test_a_worker_with_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "_release", lambda: "another")
    with pytest.raises(RummyError, match="another release"):
        simulate("gin", ["greedy", "greedy"], hands=2, cluster=cluster.address)


def run_and_kill(process, cluster, folder):
    """Start a run, and kill a process once the run's first chunk is in."""
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(simulate, "gin", ["greedy", "simple"], hands=250_000, cluster=cluster.address, out=folder)
        while not list(folder.glob("hands/*.parquet")) and not run.done():
            time.sleep(0.01)
        process.kill()
        assert not run.done()
        return run.result()


@pytest.fixture(scope="module")
def rows():
    return simulate("gin", ["greedy", "simple"], hands=250_000, workers=1).hands


def test_killing_a_worker_changes_no_row(cluster, rows, tmp_path):
    assert run_and_kill(cluster.workers[0], cluster, tmp_path).hands.equals(rows)


def test_a_run_that_loses_its_scheduler_can_be_finished_here(cluster, rows, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 2)
    with pytest.raises(RummyError, match="lost the scheduler"):
        run_and_kill(cluster.scheduler, cluster, tmp_path)
    simulate("gin", ["greedy", "simple"], hands=250_000, workers=1, out=tmp_path)
    assert load(tmp_path).hands.equals(rows)


def test_a_scheduler_that_is_not_there(rummy, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        words = "simulate", "gin", "greedy", "greedy", "--hands", 2, "--out", tmp_path / "run"
        assert rummy.refusal(*words, "--cluster", address).startswith(f"cannot reach a Dask scheduler at {address}")
    assert "scheduler's address" in rummy.refusal(*words, "--cluster", " ")
    assert not (tmp_path / "run").exists()
