"""Rebuild version 2's shipped networks: `python experiments/champions.py [FAMILY...]`, by default all.

Each is trained from nothing under runs/, and an interrupted run goes on from its last checkpoint.
"""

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
        "steps": 4_000_000,
        "checkpoints": 4,
        "opponents": {"simple": 5, "expert": 2.5, "simple:knock=0": 0.5, FIRST: 2},
        "mirror": 0.6,
        "other_rules": 0.5,
        "exploiter_rounds": 12,
        "against": FIRST,
        "eval_hands": 20_000,
    },
    "indian": {
        "game": "indian",
        "steps": 250_000,
        "checkpoints": 5,
        "opponents": {"greedy": 1, "planner": 3},
        "mirror": 0.6,
        "other_rules": 0.7,
        "exploiter_rounds": 2,
        "against": "planner",
        "eval_hands": 8_000,
    },
}


def trained(family: str, workers: int | None = None) -> TrainingFindings:
    shared: dict[str, Any] = {"algo": "td", "seed": 1, "self_play": 0.3, "workers": workers}
    return train(**RECIPES[family], **shared, out=f"runs/champion-{family}")


if __name__ == "__main__":
    families = sys.argv[1:] or RECIPES
    if unknown := [name for name in families if name not in RECIPES]:
        sys.exit(f"there is no family {unknown[0]!r}; the choices are {', '.join(RECIPES)}")
    for name in families:
        shutil.copyfile(trained(name).weights, SHIPPED / f"champion-2-{name}.safetensors")
