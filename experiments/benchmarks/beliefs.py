"""How well `beliefs` is calibrated, beside a guess that every unseen card is equally likely.

Run it with a path to save the picture there. The champion plays the best heuristic, and both seats' beliefs are scored.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from math import comb

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import rummy_agents
import rummy_env
from rummy_experiments._display.plots import COLOURS, plain, saved

GAMES = ("gin", "knock", "traditional", "kalooki-51", "kalooki-40", "kentucky")
VIEWS = 5_000  # for each game
SHARE_OF_VIEWS = 0.2
SEED = 7_000_000
BINS = np.linspace(0, 1, 11)
FEWEST_IN_A_BIN = 200  # to be drawn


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


def main(picture: str | None = None) -> None:
    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#B0B5BC", linestyle="--")
    print("game | cards judged | log loss | log loss of the even guess | calibration error")
    for name, colour in zip(GAMES, COLOURS, strict=False):
        rows = pd.DataFrame(guesses(name), columns=["belief", "even", "held"])
        bins = rows.groupby(np.digitize(rows["belief"], BINS)).agg(
            belief=("belief", "mean"), held=("held", "mean"), cards=("held", "size")
        )
        error = np.average((bins["belief"] - bins["held"]).abs(), weights=bins["cards"])
        losses = (f"{log_loss(rows[column], rows['held']):.3f}" for column in ("belief", "even"))
        print(name, f"{len(rows):,}", *losses, f"{error:.1%}", sep=" | ", flush=True)
        shown = bins[bins["cards"] >= FEWEST_IN_A_BIN]
        axes.plot(shown["belief"], shown["held"], "o-", color=colour, markersize=4, label=name)
    plain(axes, "How often the next player held a card, by what was believed")
    axes.set(xlabel="believed chance", ylabel="share held", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    saved(figure, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
