"""Publish the shipped agents' benchmark cards in the package: `python experiments/cards.py [AGENT...]`.

It plays the named agents' cards again, or else all, and any that are missing or lack an error rate.
"""

import sys
import time
from collections.abc import Iterator

import pandas as pd

from rummy_agents._registry.built_in import BUILT_IN
from rummy_env import rules
from rummy_experiments import benchmark
from rummy_experiments._benchmark.benchmark import PUBLISHED
from rummy_experiments._benchmark.suites import SIZES, SUITES

# `search` is too slow for either size, and `master` for the full one.
LEFT_OUT = {"full": ("search", "master"), "quick": ("search",)}


def wanted() -> Iterator[tuple[str, str, str, int]]:
    """On each suite and size, the latest version of each agent, and the versions that are its opponents."""
    for name, suite in SUITES.items():
        latest = {agent: max(it.versions) for agent, it in BUILT_IN.items() if it.may_play(rules(suite.preset))}
        for size in SIZES:
            for agent, version in sorted({*latest.items(), *suite.opponents.items()}):
                if agent not in LEFT_OUT[size]:
                    yield name, size, agent, version


def card(suite: str, size: str, agent: str) -> dict:
    start = time.process_time()
    found = benchmark(suite, agent, quick=size == "quick", progress=False)
    print(f"{found.title}: {time.process_time() - start:.0f} CPU-seconds", flush=True)
    return {"suite": suite, "size": size, **found.cards.drop(columns="source").iloc[0], **found.opponents.iloc[0]}


if __name__ == "__main__":
    named = sys.argv[1:]
    if unknown := [name for name in named if name not in BUILT_IN]:
        sys.exit(f"there is no agent {unknown[0]!r}; the choices are {', '.join(BUILT_IN)}")
    whole = pd.read_csv(PUBLISHED).dropna(subset="error_rate").to_dict("records")
    stored = {(row["suite"], row["size"], row["agent"]): row for row in whole}
    cards = []
    for suite, size, agent, version in wanted():
        key = suite, size, f"{agent}:version={version}"
        is_named = not named or (agent in named and version == max(BUILT_IN[agent].versions))
        cards.append(card(*key) if is_named or key not in stored else stored[key])
    pd.DataFrame(cards).round(5).to_csv(PUBLISHED, index=False, lineterminator="\n")
