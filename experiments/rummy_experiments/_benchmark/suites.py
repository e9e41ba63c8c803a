"""The benchmark suites. A released one never changes: to measure something else, add a suite with the next number."""

from typing import NamedTuple

SIZES = ("full", "quick")


class Suite(NamedTuple):
    """Single hands of a game for two, against each of some opponents. Each deal is played from both seats.

    Attributes:
        opponents: each by its name, with its version.
        seed: that of the first opponent's table, and the others' follow it. It was drawn at random for this suite.
        hands: against each opponent, by size. The quick size plays the first deals of the full one.
        judged: the most hands against each opponent that go into the error rate.
        judge: the agent whose values give the error rate.
    """

    preset: str
    opponents: dict[str, int]
    seed: int
    hands: dict[str, int]
    judged: int
    judge: str


SUITES = {
    "gin-v1": Suite(
        "gin-standard",
        opponents={"simple": 1, "expert": 1, "champion": 2},
        seed=5_437_384_641_187_838,
        hands={"full": 10_000, "quick": 40},
        judged=300,
        judge="champion:version=2",
    ),
    "kalooki-v1": Suite(
        "kalooki-51",
        opponents={"greedy": 1, "planner": 1, "champion": 2},
        seed=6_379_488_049_039_075,
        hands={"full": 5_000, "quick": 30},
        judged=200,
        judge="champion:version=2",
    ),
    "indian-v1": Suite(
        "indian",
        opponents={"greedy": 1, "planner": 1, "champion": 2},
        seed=5_005_907_504_478_953,
        hands={"full": 5_000, "quick": 40},
        judged=200,
        judge="champion:version=2",
    ),
}
