import errno
import itertools
import os
import subprocess
import sys
import time
import tracemalloc

import psutil
import pytest

from rummy_env import RummyError
from rummy_env._base import files
from rummy_experiments import compare, simulate, stakes, tournament

FIELD = ["greedy", "greedy:knock=0", "greedy:knock=5"]
ONE_FAILS = [*FIELD[:2], "exec:false"]
COMMAND = [sys.executable, "-m", "rummy_experiments._cli", "tournament", "gin", *FIELD, "--hands", "40000"]


def rows_in(folder):
    """Every file that holds rows, byte for byte."""
    paths = [path for path in folder.rglob("*") if path.suffix in (".parquet", ".jsonl", ".partial")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def chunks_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("hands/*.parquet")}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    tournament("gin", FIELD, hands=40_000, workers=1, out=folder)
    return rows_in(folder)


def test_a_killed_run_ends_with_the_rows_of_an_unbroken_one(unbroken, tmp_path, rummy):
    with subprocess.Popen([*COMMAND, "--out", tmp_path, "--workers", "1"]) as running:
        while len(chunks_in(tmp_path)) < 2:
            assert running.poll() is None
            time.sleep(0.01)
        psutil.Process(running.pid).suspend()  # so that it still holds the folder however slow this process is
        refusal = rummy.run(*COMMAND[3:], "--out", tmp_path)
        running.kill()
    assert refusal == (2, "", f"error: another run is writing to {tmp_path}\n")
    assert "unfinished" in rummy.refusal("report", tmp_path)
    finished = chunks_in(tmp_path)
    (tmp_path / "tables/0002/.000000.parquet.0a1b2c3d.partial").write_bytes(b"PAR1, and then the kill")
    rummy(*COMMAND[3:], "--out", tmp_path, "--workers", 2)
    assert rows_in(tmp_path) == unbroken
    assert finished.items() <= chunks_in(tmp_path).items()


def test_a_real_limit_on_writing_is_one_line_and_loses_nothing(unbroken, tmp_path, rummy):
    resource = pytest.importorskip("resource", reason="Windows has no limit on the size of a file")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    stopped = subprocess.run([*COMMAND, "--out", tmp_path], preexec_fn=limit, capture_output=True, text=True)
    assert stopped.returncode == 2
    assert stopped.stderr.startswith(f"error: the disk that holds {tmp_path} is full: the finished work is kept")
    assert stopped.stderr.count("\n") == 1
    rummy(*COMMAND[3:], "--out", tmp_path)
    assert rows_in(tmp_path) == unbroken


RUNS = {
    "simulate": lambda out: simulate("gin", FIELD[:2], matches=4_000, records=2, out=out),
    "knockout": lambda out: tournament("gin", ONE_FAILS, format="knockout", matches=4, seed=0, out=out),
    "compare": lambda out: compare("gin", *FIELD[::2], hands=6_000, margin=0, alpha=1e-9, out=out),
    "stakes": lambda out: stakes("gin", [*FIELD[:2], "random"], rounds=30, bankroll=900, out=out),
}


@pytest.mark.parametrize("play", RUNS.values(), ids=RUNS)
def test_a_run_goes_on_after_the_disk_fills_at_each_new_file(play, tmp_path, monkeypatch):
    play(tmp_path / "unbroken")
    replace, folder, kept = os.replace, tmp_path / "broken", {}

    def replace_if_there_is_room(scratch, target):
        if not os.path.exists(target) and next(new_files):  # noqa: PTH110
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(scratch, target)

    monkeypatch.setattr(os, "replace", replace_if_there_is_room)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, path, **_: path.touch())  # for speed
    for failures in itertools.count():
        new_files = itertools.count()
        try:
            play(folder)
            break
        except RummyError as error:
            assert "is full" in str(error)
        assert kept.items() <= (kept := chunks_in(folder)).items()
        assert failures < 100
    assert failures > 5
    assert rows_in(folder) == rows_in(tmp_path / "unbroken")


def test_chunks_of_another_size_are_never_mixed_in(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("rummy_experiments._simulation.planning.schedule._CHUNK_MICROSECONDS", 200)
        tournament("gin", FIELD[:2], hands=200, out=tmp_path)
    (tmp_path / "tables/0000/hands/000001.parquet").unlink()
    before = rows_in(tmp_path)
    with pytest.raises(RummyError, match="chunks of another size"):
        tournament("gin", FIELD[:2], hands=200, out=tmp_path)
    assert rows_in(tmp_path) == before


def test_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    """As on Windows, which refuses while the file is open."""
    replace, refusals = os.replace, [PermissionError(errno.EACCES, "in use")] * 2

    def replace_unless_open(scratch, target):
        if refusals:
            raise refusals.pop()
        replace(scratch, target)

    monkeypatch.setattr(os, "replace", replace_unless_open)
    with files.atomic(tmp_path / "file") as scratch:
        scratch.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_memory_stays_flat_at_ten_times_the_size():
    def peak(hands):
        tracemalloc.start()
        tournament("knock", ["greedy:knock=99"] * 2, hands=hands, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1_300_000) < 1.3 * peak(130_000)
