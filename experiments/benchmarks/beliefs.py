"""Beliefs."""

from collections import Counter
from collections.abc import Iterator
from math import comb

import numpy as np
import pandas as pd
from figures import Row, run_parts

import rummy_agents
import rummy_env
from rummy_env._kernel.cards import PACK, count, meldable
from rummy_env._rules.cards import mask_of
from rummy_experiments._stats.intervals import Measured

GAMES = ("gin", "knock", "traditional", "kalooki-51", "kalooki-40", "kentucky", "indian")
VIEWS = 2_000  # for each game
SHARE_OF_VIEWS = 0.2
SEED = 7_000_000
BINS = np.linspace(0, 1, 11)


def moments(name: str, views: int, share: float) -> Iterator[tuple[int, rummy_env.Game]]:
    """The deal and the game before a share of the moves, in whole hands until there are so many."""
    rules, rng = rummy_env.rules(name), np.random.default_rng(SEED)
    names = "champion", rules.spec.heuristic
    for deal in range(SEED, 2 * SEED):
        contract = {"contract": deal % 10 + 1} if name == "kentucky" else {}
        game = rummy_env.Game(rules, seed=deal, **contract)
        players = [rummy_agents.make(names[seat % 2]).bind(rules, seat, deal) for seat in range(rules.players)]
        while not game.is_over:
            if rng.random() < share:
                views -= 1
                yield deal, game
            game.play(players[game.seat].act(game.view()))
        if views <= 0:
            return


def guesses(name: str) -> Iterator[tuple[float, float, bool]]:
    """For each uncertain card in a view, and the next player: the belief, the even guess, and the truth."""
    for _, game in moments(name, VIEWS, SHARE_OF_VIEWS):
        view, rival = game.view(), (game.seat + 1) % game.rules.players
        held, even = game.view(rival).hand, even_chances(view, rival)
        for card, chance in rummy_agents.beliefs(view)[rival].items():
            if card not in view.known[rival]:
                yield chance, even[card], card in held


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


def _hands_of_the_next_player(name: str, views: int) -> Iterator[tuple[int, ...]]:
    """For some views: the cards that it has in melds, in truth, as `sample_world` deals and as `view.sample` does."""
    for number, (deal, game) in enumerate(moments(name, views, SHARE_OF_VIEWS / 2)):
        view, seed = game.view(), SEED + views - number
        worlds = game, rummy_agents.sample_world(view, seed), view.sample(seed)
        hands = (world.view((view.seat + 1) % game.rules.players).hand for world in worlds)
        yield deal, *(count(meldable(mask_of(hand) & PACK)) for hand in hands)


def melds() -> Iterator[Row]:
    """Melds in sampled hands.

    The same agents play. In about 1,000 views of each game, it counts the next player's cards that are in a set or a
    run with no wild card: in the real hand, and then how many more a sampled hand has.
    """
    for name in ("gin-standard", "gin", "traditional", "kalooki-51", "indian"):
        rows = pd.DataFrame(
            _hands_of_the_next_player(name, 1_000), columns=["deal", "real", "`sample_world`", "`view.sample`"]
        )
        by_deal, row = rows.groupby("deal"), {"game": f"`{name}`", "real": rows["real"].mean()}
        sums, sizes = by_deal.sum(), by_deal.size().to_numpy(float)
        yield row | {
            way: Measured.ratio((sums[way] - sums["real"]).to_numpy(float), sizes).estimate for way in rows.columns[2:]
        }


if __name__ == "__main__":
    run_parts(calibration, melds)
