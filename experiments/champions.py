"""Rebuild version 3's shipped networks: `python experiments/champions.py [NAME...]`, by default all.

A network is trained in stages, of which the first goes on from one of version 2, whose own recipe is in its weights
file. Each stage is a run under runs/, and an interrupted one goes on from its last checkpoint. The shipped runs were
stopped by the clock, and the early stages had a noisier learner, so a rebuilt network is like the shipped one, and not
the same. Afterwards, run `fit_last_hand.py`.
"""

import shutil
import sys
from typing import Any, TypeAlias

from rummy_agents._core.weights import SHIPPED
from rummy_experiments import train

FIRST, SECOND = "champion:version=1", "champion:version=2"
SHARED = {"algo": "td", "checkpoints": 3, "self_play": 0, "against": SECOND, "learning_rate": 2e-4, "mirror": 1}

# A network of version 2, and then each stage's changes to the settings of the stage before.
Stages: TypeAlias = list[Any]


def stage(minutes: float, **changes: Any) -> dict[str, Any]:
    return {"minutes": minutes} | changes


def gin_league(simple: float, expert: float, second: float) -> dict[str, float]:
    return {"simple": simple, "expert": expert, "simple:knock=0": simple / 15, SECOND: second}


GIN: Stages = [
    "gin-standard",
    stage(5, game="gin-standard", opponents=gin_league(3.5, 2.5, 3.5), mirror=0.4, compare=0.5, learning_rate=3e-4),
    stage(3, mirror=0.5, compare=0.15, learning_rate=1.5e-4),
    stage(2, mirror=1, compare=1, learning_rate=2e-4),
    stage(22, opponents=gin_league(3, 2.7, 3), mirror=0.45, learning_rate=4e-4),
    stage(30, opponents=gin_league(1.5, 3, 3.4), mirror=0.2, compare=0.7, learning_rate=3e-4),
]
KNOCKING: Stages = [
    "knocking",
    stage(4, game="gin", opponents={"simple": 1.5, "expert": 3, SECOND: 3}, mirror=0.55, other_rules=0.65, compare=0.2),
    stage(2.5, mirror=0.6, other_rules=0.5, compare=0.1, learning_rate=1.5e-4),
]
INDIAN: Stages = [
    "indian",
    stage(2, game="indian", opponents={"planner": 1, SECOND: 2}, mirror=0.7, other_rules=0.55, compare=0.1),
    stage(1.5, mirror=0.9, other_rules=0.25, compare=0, learning_rate=1.5e-4),
]
INDIAN_FOR_TWO: Stages = [
    *INDIAN,
    stage(3, mirror=1, other_rules=0, learning_rate=5e-4),
    stage(3, compare=1, learning_rate=3e-4),
    stage(9, opponents={"planner": 1, SECOND: 3}, mirror=0.65, compare=0.6),
    stage(5, early_care=0.45, learning_rate=1.5e-4),
]
MELDING: Stages = [
    "melding",
    stage(6.5, game="traditional", players=4, opponents={"greedy": 0.5, "planner": 5, SECOND: 2}, self_play=0.1)
    | {"mirror": 0.5, "compare": 0.3, "other_rules": 0.92, "widths": (224, 64), "temperature": 0.6}
    | {"learning_rate": 7e-4},
    stage(12, self_play=0.05, mirror=0.6, compare=0.15, learning_rate=6e-4),
    stage(6, game="contract-rummy", players=3, opponents="planner", self_play=0, mirror=0.25, compare=0)
    | {"other_rules": 0.65, "temperature": 0.3, "learning_rate": 2.5e-4},
]
TRADITIONAL_FOR_FOUR: Stages = [
    "melding",
    stage(3, game="traditional", temperature=0.5, learning_rate=3e-4),
    stage(3, compare=1, learning_rate=2e-4),
    stage(12, players=4, opponents="planner", mirror=0.3, learning_rate=3e-4),
]
KALOOKI: Stages = ["kalooki-51", stage(8, game="kalooki-51", temperature=0.5, learning_rate=4e-4)]
KALOOKI_LEAGUE = {"opponents": {"planner": 1, SECOND: 1, FIRST: 2}, "mirror": 0.55, "compare": 1}
KENTUCKY: Stages = [
    "melding",
    stage(12, game="kentucky", opponents={"planner": 1, SECOND: 1.5}, mirror=0.6, compare=1)
    | {"temperature": 0.5, "learning_rate": 3e-4},
    stage(14, opponents={"planner": 1, SECOND: 1}, mirror=0.25, learning_rate=2.5e-4),
]

NETWORKS: dict[str, Stages] = {
    "knocking": KNOCKING,
    "gin-standard": GIN,
    "gin": [*GIN, stage(3, game="gin", learning_rate=1e-4)],
    "indian": INDIAN,
    "indian-for-2": INDIAN_FOR_TWO,
    "melding": MELDING,
    "traditional-for-4": TRADITIONAL_FOR_FOUR,
    "traditional": [*TRADITIONAL_FOR_FOUR, stage(9, players=2, opponents={"planner": 1, SECOND: 1.5}, mirror=0.6)],
    "kalooki-51": [*KALOOKI, stage(7, learning_rate=2.5e-4, **KALOOKI_LEAGUE)],
    "kalooki-40": [*KALOOKI, stage(10, game="kalooki-40", learning_rate=3e-4, **KALOOKI_LEAGUE)],
    "kentucky": KENTUCKY,
}


def rebuild(name: str) -> None:
    """Stages that several networks share are run once, in the folders of the first of them."""
    older, *stages = NETWORKS[name]
    weights, settings = SHIPPED / f"champion-2-{older}.safetensors", dict(SHARED)
    for number, changes in enumerate(stages, 1):
        settings |= changes
        first = next(other for other, its in NETWORKS.items() if its[: number + 1] == [older, *stages[:number]])
        weights = train(**settings, start=weights, seed=number, out=f"runs/champion-{first}-{number}").weights
    shutil.copyfile(weights, SHIPPED / f"champion-3-{name}.safetensors")


if __name__ == "__main__":
    names = sys.argv[1:] or list(NETWORKS)
    if unknown := [name for name in names if name not in NETWORKS]:
        sys.exit(f"there is no network {unknown[0]!r}; the choices are {', '.join(NETWORKS)}")
    for name in names:
        rebuild(name)
