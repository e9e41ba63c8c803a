"""Beliefs."""

from collections import Counter
from collections.abc import Iterator
from math import comb

import numpy as np
import pandas as pd
from figures import Row, run_parts

import rummy_agents
import rummy_env

GAMES = ("gin", "knock", "traditional", "kalooki-51", "kalooki-40", "kentucky", "indian")
VIEWS = 2_000  # for each game
SHARE_OF_VIEWS = 0.2
SEED = 7_000_000
BINS = np.linspace(0, 1, 11)


def guesses(name: str) -> Iterator[tuple[float, float, bool]]:
    """For each uncertain card in a view, and the next player: the belief, the even guess, and the truth."""
    rules, rng, views = rummy_env.rules(name), np.random.default_rng(SEED), 0
    names = "champion", rules.spec.heuristic
    for deal in range(SEED, 2 * SEED):
        contract = {"contract": deal % 10 + 1} if name == "kentucky" else {}
        game = rummy_env.Game(rules, seed=deal, **contract)
        players = [rummy_agents.make(names[seat % 2]).bind(rules, seat, deal) for seat in range(rules.players)]
        while not game.is_over:
            view = game.view()
            if rng.random() < SHARE_OF_VIEWS:
                views, rival = views + 1, (view.seat + 1) % rules.players
                held, even = game.view(rival).hand, even_chances(view, rival)
                for card, chance in rummy_agents.beliefs(view)[rival].items():
                    if card not in view.known[rival]:
                        yield chance, even[card], card in held
            game.play(players[view.seat].act(view))
        if views >= VIEWS:
            return


def even_chances(view: rummy_env.View, seat: int) -> dict[str, float]:
    seen = [view.hand, view.discard_pile, *view.table, *(view.known[other] for other in others(view))]
    unseen = Counter(view.rules.pack) - Counter(card for cards in seen for card in cards)
    total, hidden = unseen.total(), view.hand_sizes[seat] - len(view.known[seat])
    return {card: 1 - comb(total - copies, hidden) / comb(total, hidden) for card, copies in unseen.items()}


def others(view: rummy_env.View) -> list[int]:
    return [seat for seat in range(view.rules.players) if seat != view.seat]


def log_loss(chances: pd.Series, held: pd.Series) -> float:
    return float(-np.log(chances.where(held, 1 - chances).clip(1e-9)).mean())


def calibration() -> Iterator[Row]:
    """Calibration of the beliefs.

    The champion plays the best heuristic. In about 2,000 views of each game, every card that the next player might
    hold is judged. The even guess takes all unseen cards as equally likely. The calibration error is the mean gap
    between belief and frequency, in ten bins.
    """
    for name in GAMES:
        rows = pd.DataFrame(guesses(name), columns=["belief", "even", "held"])
        bins = (rows["belief"] - rows["held"]).groupby(np.digitize(rows["belief"], BINS))
        yield {
            "game": f"`{name}`",
            "log loss": log_loss(rows["belief"], rows["held"]),
            "log loss of the even guess": log_loss(rows["even"], rows["held"]),
            "calibration error": f"{bins.sum().abs().sum() / len(rows):.1%}",
        }


if __name__ == "__main__":
    run_parts(calibration)
