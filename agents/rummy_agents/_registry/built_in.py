"""The shipped agents, by name. Each is imported only when it is asked for."""

from typing import NamedTuple


class BuiltIn(NamedTuple):
    """`import_paths` are `module:name` in this package: policies, or one Agent class that takes the parameters."""

    games: str
    about: str
    import_paths: tuple[str, ...]


BUILT_IN = {
    "random": BuiltIn("all", "Any legal move, evenly", ("_heuristics.random:RANDOM",)),
    "greedy": BuiltIn(
        "all", "The least deadwood now", ("_heuristics.knocking.greedy:GREEDY", "_heuristics.melding.greedy:GREEDY")
    ),
    "planner": BuiltIn(
        "traditional, kalooki, kentucky",
        "Steers by its distance from the opening, the contract or going out",
        ("_heuristics.melding.planner:PLANNER",),
    ),
    "simple": BuiltIn(
        "gin, knock", "The baseline of the EAAI-21 Gin Rummy challenge", ("_heuristics.knocking.simple:SIMPLE",)
    ),
    "expert": BuiltIn(
        "gin, knock", "Looks ahead, discards safely and knocks patiently", ("_heuristics.knocking.expert:EXPERT",)
    ),
    "ppo": BuiltIn("gin-standard", "A network trained by `rummy train --algo ppo`", ("_ppo.agent:ShippedAgent",)),
    "champion": BuiltIn("all", "A value network trained by `rummy train --algo td`", ("_td.agent:Champion",)),
    "search": BuiltIn("all", "Monte Carlo search over sampled worlds, on top of `base`", ("_search.agent:Search",)),
}
