"""The shipped agents, by name and version. Each is imported only when it is asked for.

A version's play never changes, because stored runs are replayed and resumed with it. To change how an agent plays,
add a version at the end of its list, and pin it with `python tests/agents/pins.py`.
"""

from rummy_env._rules.options import Rules


class Version:
    """One way in which a shipped agent has played.

    Attributes:
        import_paths: `module:name` in this package: policies, or one Agent class that takes the parameters.
    """

    def __init__(self, *import_paths: str) -> None:
        self.import_paths = import_paths


class BuiltIn:
    """A shipped agent.

    Attributes:
        versions: they start with version 1, and the last one is the default.
        games: the games or presets that it plays, or none if it plays them all.
        players: the one table size that it plays, if there is only one.
    """

    def __init__(self, about: str, *versions: Version, games: tuple[str, ...] = (), players: int | None = None) -> None:
        self.about, self.versions, self.games, self.players = about, versions, games, players

    def may_play(self, rules: Rules) -> bool:
        """Whether these are among its games. Asking the agent itself could compile another family's code."""
        return not self.games or rules.name in self.games or rules.game in self.games

    def games_text(self) -> str:
        return (", ".join(self.games) or "all") + (f" for {self.players}" if self.players else "")


BUILT_IN = {
    "random": BuiltIn("Any legal move, evenly", Version("_heuristics.random:RANDOM")),
    "greedy": BuiltIn(
        "The least deadwood now",
        Version(
            "_games.knocking.greedy:GREEDY",
            "_games.melding.greedy:GREEDY",
            "_games.indian.greedy:GREEDY",
        ),
    ),
    "planner": BuiltIn(
        "Steers by its distance from the opening, the contract or going out",
        Version("_games.melding.planner:PLANNER", "_games.indian.planner:PLANNER"),
        games=("traditional", "kalooki", "kentucky", "indian"),
    ),
    "simple": BuiltIn(
        "The baseline of the EAAI-21 Gin Rummy challenge",
        Version("_games.knocking.simple:SIMPLE"),
        games=("gin", "knock"),
    ),
    "expert": BuiltIn(
        "Looks ahead, discards safely and knocks patiently",
        Version("_games.knocking.expert:EXPERT"),
        games=("gin", "knock"),
    ),
    "ppo": BuiltIn(
        "A network trained by `rummy train --algo ppo`",
        Version("_ppo.agent:ShippedAgent"),
        games=("gin-standard",),
        players=2,
    ),
    "champion": BuiltIn(
        "A value network trained by `rummy train --algo td`",
        Version("_td.agent:FirstChampion"),
        Version("_td.champion:KNOCKING", "_td.champion:MELDING", "_td.champion:INDIAN"),
    ),
    "master": BuiltIn(
        "`champion`, with a short search",
        Version("_search.master:KNOCKING", "_search.master:MELDING", "_search.master:INDIAN"),
    ),
    "search": BuiltIn(
        "Monte Carlo search over sampled worlds, on top of `base`",
        Version("_search.agent:Search"),
        Version("_search.agent:Search"),
    ),
}
