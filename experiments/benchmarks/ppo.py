"""PPO from scratch on every game. It trains under runs/, resuming what is there, and rewrites results/ppo."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rummy_experiments import simulate, train
from rummy_experiments._plots import saved
from rummy_experiments._readable import interval_text
from rummy_experiments._training.findings import draw_curves

RESULTS = Path(__file__).parents[2] / "results" / "ppo"
GIN, SEEDS = "gin-standard", (1, 2, 3)
OTHERS = ("knock", "traditional", "kalooki-51", "kalooki-40", "kentucky")
FRESH_SEED = 2026  # no run learns from its deals, or is watched on them


def rating(run, game: str, seed: int, rival: str, **size: int) -> dict[str, object]:
    """In Kentucky scores do not add up to zero, so the paired difference is given too."""
    result = simulate(game, [run.agent, rival], seed=FRESH_SEED, **size)
    row = {"game": game, "seed": seed, "steps": run.steps, "minutes": run.minutes, "against": rival}
    row |= result.summary.iloc[0].filter(regex="^(mean_score|hand_win|match_win|hands|matches|truncated)").to_dict()
    row |= dict(zip(("lead", "lead_low", "lead_high"), result.difference(), strict=True))
    figures = (f"{name} {interval_text(row, name)}" for name in ("mean_score", "lead", "match_win_rate"))
    print(f"{game}, seed {seed}, {run.minutes:.1f} CPU minutes, against {rival}:", *figures, flush=True)
    return row


def main() -> None:
    figure, curves, ratings = Figure(figsize=(12, 7), layout="constrained"), [], []
    first, *others = figure.subplots(2, 3).flat
    for seed in SEEDS:
        run = train(GIN, seed=seed, steps=2_000_000, against="simple", eval_matches=400, out=f"runs/{GIN}-{seed}")
        curves.append(run.curve.assign(game=GIN, seed=seed))
        ratings.append(rating(run, GIN, seed, "simple", matches=4_000))
    by_seed = {f"seed {seed}": curve for seed, curve in zip(SEEDS, curves, strict=True)}
    draw_curves(first, by_seed, "match_win_rate", f"{GIN}: matches won against simple")

    for axes, game in zip(others, OTHERS, strict=True):
        rivals = ["random", "greedy"]
        run = train(game, seed=1, steps=500_000, checkpoints=5, against=rivals, eval_hands=400, out=f"runs/{game}")
        curves.append(run.curve.assign(game=game, seed=1))
        ratings += [rating(run, game, 1, rival, hands=2_000) for rival in rivals]
        by_rival = {f"against {rival}": rows for rival, rows in run.curve.groupby("against", sort=False)}
        draw_curves(axes, by_rival, "mean_score", f"{game}: points a hand")

    for axes in (first, others[0]):
        axes.legend(frameon=False)
    figure.suptitle("PPO from scratch, learning against greedy, with 95% intervals", x=0.01, ha="left", weight="bold")
    RESULTS.mkdir(parents=True, exist_ok=True)
    saved(figure, RESULTS / "curves.png")
    for name, frame in {"curves": pd.concat(curves), "ratings": pd.DataFrame(ratings)}.items():
        frame.set_index(["game", "seed"]).round(4).to_csv(RESULTS / f"{name}.csv")


if __name__ == "__main__":
    main()
