"""Rebuild version 2's shipped networks: `python experiments/champions.py [NAME...]`, by default all.

Each is trained under runs/, and an interrupted run goes on from its last checkpoint. A run that goes on from
another makes that one first. The shipped `knocking` and `melding` runs began from version 1's networks, which can no
longer be trained. Here they begin untrained, so they may need longer to become as strong.
"""

import re
import shutil
import sys
from typing import Any

from rummy_agents._core.weights import SHIPPED
from rummy_experiments import train
from rummy_experiments._training.findings import TrainingFindings

FIRST = "champion:version=1"
RECIPES: dict[str, dict[str, Any]] = {
    "knocking": {
        "game": "gin-standard",
        "minutes": 72,
        "checkpoints": 8,
        "opponents": {"simple": 4, "expert": 3.5, "simple:knock=0": 0.3, FIRST: 1.5},
        "self_play": 0.15,
        "mirror": 0.35,
        "other_rules": 0.35,
        "exploiter_rounds": 12,
        "against": FIRST,
        "eval_hands": 20_000,
    },
    "melding": {
        "game": "kalooki-51",
        "minutes": 56,
        "checkpoints": 14,
        "opponents": {"greedy": 0.5, "planner": 5, FIRST: 3},
        "self_play": 0.1,
        "mirror": 0.45,
        "other_rules": 1,
        "temperature": 0.6,
        "learning_rate": 7e-4,
        "exploiter_rounds": 2,
        "against": FIRST,
        "eval_hands": 6_000,
    },
    "indian": {
        "game": "indian",
        "steps": 800_000,
        "checkpoints": 8,
        "opponents": {"greedy": 1, "planner": 3},
        "self_play": 0.3,
        "mirror": 0.6,
        "other_rules": 0.7,
        "exploiter_rounds": 2,
        "against": "planner",
        "eval_hands": 8_000,
    },
}
# `simple` is so slow to knock in Knock Rummy that it teaches waiting, so the family's network ends in a sounder league.
RECIPES["knocking-final"] = RECIPES["knocking"] | {
    "start": "runs/champion-knocking/weights.safetensors",
    "minutes": 24,
    "checkpoints": 4,
    "opponents": {"simple": 1, "expert": 5, FIRST: 2},
    "mirror": 0.5,
    "other_rules": 1,
    "learning_rate": 5e-4,
    "exploiter_rounds": 4,
}
# A specialist goes on from one of its family's runs, under one preset's usual rules alone.
KALOOKI = RECIPES["melding"] | {
    "start": "runs/champion-melding/weights.safetensors",
    "minutes": 14,
    "checkpoints": 4,
    "opponents": {"planner": 3, FIRST: 5},
    "other_rules": 0,
    "learning_rate": 4e-4,
    "eval_hands": 12_000,
}
RECIPES |= {preset: KALOOKI | {"game": preset} for preset in ("kalooki-51", "kalooki-40")}
RECIPES["gin-standard"] = RECIPES["knocking"] | {
    "start": "runs/champion-knocking/weights.safetensors",
    "minutes": 70,
    "checkpoints": 10,
    "opponents": {"simple": 5, "expert": 3, "simple:knock=0": 0.2, FIRST: 1.3},
    "mirror": 0.3,
    "other_rules": 0,
    "learning_rate": 5e-4,
    "exploiter_rounds": 8,
}
RECIPES["knock"] = RECIPES["knocking-final"] | {
    "game": "knock",
    "start": "runs/champion-knocking-final/weights.safetensors",
    "minutes": 12,
    "opponents": {"expert": 2, FIRST: 5},
    "other_rules": 0,
    "learning_rate": 3e-4,
    "exploiter_rounds": 2,
}
# The run that makes each shipped network.
RUNS = {name: name for name in RECIPES if name != "knocking-final"} | {"knocking": "knocking-final"}


def trained(name: str, workers: int | None = None) -> TrainingFindings:
    if earlier := re.match(r"runs/champion-(.*)/", RECIPES[name].get("start", "")):
        trained(earlier[1], workers)
    shared: dict[str, Any] = {"algo": "td", "seed": 1, "workers": workers}
    return train(**RECIPES[name], **shared, out=f"runs/champion-{name}")


if __name__ == "__main__":
    names = sys.argv[1:] or RUNS
    if unknown := [name for name in names if name not in RUNS]:
        sys.exit(f"there is no network {unknown[0]!r}; the choices are {', '.join(RUNS)}")
    for name in names:
        shutil.copyfile(trained(RUNS[name]).weights, SHIPPED / f"champion-2-{name}.safetensors")
