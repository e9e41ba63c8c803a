"""Rebuild version 3's shipped networks: `python experiments/champions.py [NAME...]`, by default all.

Each goes on from version 2's network, whose own recipe is in its weights file. A run is trained under runs/, and an
interrupted one goes on from its last checkpoint. A run that goes on from another makes that one first. The shipped runs
were stopped by the clock, so a rebuilt network is like the shipped one, and not the same.
"""

import re
import shutil
import sys
from typing import Any

from rummy_agents._core.weights import SHIPPED
from rummy_experiments import train
from rummy_experiments._training.findings import TrainingFindings

SECOND = "champion:version=2"
SHARED: dict[str, Any] = {"algo": "td", "seed": 1, "checkpoints": 1, "self_play": 0, "against": SECOND}


def first(name: str, **settings: Any) -> dict[str, Any]:
    return {"start": str(SHIPPED / f"champion-2-{name}.safetensors"), "learning_rate": 2e-4} | settings


def then(run: str, **changes: Any) -> dict[str, Any]:
    return RECIPES[run] | {"start": f"runs/champion-{run}/weights.safetensors", "seed": 2} | changes


RECIPES: dict[str, dict[str, Any]] = {
    "gin-standard-first": first(
        "gin-standard",
        game="gin-standard",
        minutes=5,
        opponents={"simple": 3.5, "expert": 2.5, "simple:knock=0": 0.2, SECOND: 3.5},
        mirror=0.4,
        compare=0.5,
        learning_rate=3e-4,
    ),
    "knocking-first": first(
        "knocking",
        game="gin",
        minutes=4,
        opponents={"simple": 1.5, "expert": 3, SECOND: 3},
        mirror=0.55,
        other_rules=0.65,
        compare=0.2,
    ),
    "indian-first": first(
        "indian",
        game="indian",
        minutes=2,
        opponents={"planner": 1, SECOND: 2},
        mirror=0.7,
        other_rules=0.55,
        compare=0.1,
    ),
}
RECIPES |= {
    "gin-standard": then("gin-standard-first", minutes=3, mirror=0.5, compare=0.15, learning_rate=1.5e-4),
    "knocking": then("knocking-first", minutes=2.5, mirror=0.6, other_rules=0.5, compare=0.1, learning_rate=1.5e-4),
    "indian": then("indian-first", minutes=1.5, mirror=0.9, other_rules=0.25, compare=0),
}
# The shipped runs drew the older presets more often in the first two of these stages than `preset_weights` now does.
RECIPES["melding-first"] = first(
    "melding",
    game="traditional",
    players=4,
    minutes=6.5,
    opponents={"greedy": 0.5, "planner": 5, SECOND: 2},
    self_play=0.1,
    mirror=0.5,
    compare=0.3,
    other_rules=0.92,
    widths=(224, 64),
    temperature=0.6,
    learning_rate=7e-4,
)
RECIPES["melding-second"] = then(
    "melding-first",
    minutes=12,
    opponents={"greedy": 0.3, "planner": 5, SECOND: 1.5},
    self_play=0.05,
    mirror=0.6,
    compare=0.15,
    learning_rate=6e-4,
)
RECIPES["melding"] = then(
    "melding-second",
    game="contract-rummy",
    players=3,
    seed=3,
    minutes=6,
    opponents={"planner": 1},
    self_play=0,
    mirror=0.25,
    compare=0,
    other_rules=0.65,
    temperature=0.3,
    learning_rate=2.5e-4,
)
NETWORKS = [name for name in RECIPES if not name.endswith(("-first", "-second"))]


def trained(name: str) -> TrainingFindings:
    if earlier := re.match(r"runs/champion-(.*)/", RECIPES[name]["start"]):
        trained(earlier[1])
    return train(**SHARED | RECIPES[name], out=f"runs/champion-{name}")


if __name__ == "__main__":
    names = sys.argv[1:] or NETWORKS
    if unknown := [name for name in names if name not in NETWORKS]:
        sys.exit(f"there is no network {unknown[0]!r}; the choices are {', '.join(NETWORKS)}")
    for name in names:
        shutil.copyfile(trained(name).weights, SHIPPED / f"champion-3-{name}.safetensors")
