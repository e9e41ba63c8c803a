"""Counting the results that a limit decided, and not the play."""

from dataclasses import dataclass

import numpy as np

from rummy_env._kernel.layout import TRUNCATED
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.playing.played_hands import PlayedHands


def _matches_short_of_target(chunk: PlayedHands, rules: Rules) -> int:
    matches = chunk.matches
    if not rules.spec.has("target") or rules.max_hands not in matches.get("hands", ()):
        return 0
    first_hands, short = matches["hands"].cumsum() - matches["hands"], matches["hands"] == rules.max_hands
    for place in range(rules.players):
        hands_won = np.add.reduceat(chunk.hands[f"win_{place}"], first_hands)
        bonuses = rules.box_bonus * hands_won + rules.game_bonus * matches[f"win_{place}"]  # added after the match
        short &= (matches[f"total_{place}"] - bonuses).round(6) < rules.target
    return int(short.sum())


@dataclass
class Caps:
    """The hands that were cut off by `turn_limit`, and the matches that `max_hands` ended short of their target."""

    hands: int = 0
    matches: int = 0

    def add(self, chunk: PlayedHands, rules: Rules) -> None:
        self.hands += int(np.count_nonzero(chunk.hands.get("ending") == TRUNCATED))
        self.matches += _matches_short_of_target(chunk, rules)

    def notes(self) -> list[str]:
        said = [
            (self.hands, "Hands cut off unscored", "turn_limit"),
            (self.matches, "Matches that ended short of the target, and went to the leader", "max_hands"),
        ]
        return [f"{what}: {count:,}. To play them out, raise the rule {rule}." for count, what, rule in said if count]
