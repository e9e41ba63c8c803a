"""The page of measured figures."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

SCRIPT = '''"""Trials.

On paper.
"""
import numpy as np
from figures import run_parts

def rates():
    """Some rates.

    Made up.
    """
    yield {"work": "hands", "a second": 376_543.2, "hands": np.int64(12_345)}
    yield {"work": "lead", "a second": (4.126, 3.876, 4.376)}

def unwanted():
    raise SystemExit("this part was not asked for")

run_parts(rates, unwanted)
'''
SECTION = """### Some rates

Made up.

| work | a second | hands |
| --- | --- | --- |
| hands | 377,000 | 12,345 |
| lead | 4.13 ± 0.25 |  |
"""


def test_the_pages_show_the_stored_figures():
    for file, text in runpy.run_path(str(ROOT / "experiments/benchmarks/figures.py"))["pages"]().items():
        assert file.read_text(encoding="utf-8") == text, "run experiments/benchmarks/figures.py"


def test_a_script_stores_its_rows_and_rewrites_the_page(tmp_path):
    scripts = shutil.copytree(ROOT / "experiments/benchmarks", tmp_path / "experiments/benchmarks")
    shutil.copytree(ROOT / "results/benchmarks", tmp_path / "results/benchmarks")
    (tmp_path / "docs").mkdir()
    (scripts / "trials.py").write_text(SCRIPT)
    subprocess.run([sys.executable, scripts / "trials.py", "--only", "rates"], check=True)
    assert json.loads((tmp_path / "results/benchmarks/trials/rates.json").read_text())["rows"][0]["hands"] == 12_345
    page = (tmp_path / "results/benchmarks/README.md").read_text(encoding="utf-8")
    assert "## Trials\n\nOn paper.\n\nFrom `trials.py`, on " in page
    assert SECTION in page
