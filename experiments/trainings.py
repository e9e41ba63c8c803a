"""The results that need training. They train under runs/, and resume what is there."""

import pandas as pd
from matplotlib.figure import Figure

from pages import Page
from rummy_experiments import exploit, simulate, train
from rummy_experiments._display.plots import COLOURS, GREY, plain
from rummy_experiments._training.findings import TrainingFindings, draw_curves, measured

GIN, SEEDS = "gin-standard", (1, 2, 3)
OTHERS = ("knock", "traditional", "kalooki-51", "kalooki-40", "kentucky")
FRESH_SEED = 2026  # no run learns from its deals, or is watched on them
HANDS_AGAINST = {"simple": 20_000, "expert": 20_000, "champion": 2_000_000}


def remaking(name: str) -> str:
    how = "To make this again, as [trainings.py](../../experiments/trainings.py) says:"
    return f"{how}\n\n```sh\npython experiments/publish.py {name}\n```"


def rating(run: TrainingFindings, game: str, seed: int, rival: str, **size: int) -> dict[str, object]:
    """In Kentucky scores do not add up to zero, so the paired difference is given too."""
    result = simulate(game, [run.agent, rival], seed=FRESH_SEED, **size)
    row = {"game": game, "seed": seed, "steps": run.steps, "CPU_minutes": round(run.minutes, 1), "against": rival}
    row |= {name: figure for name, figure in measured(result.summary.iloc[0]).items() if "kitty" not in name}
    return row | dict(zip(("lead_over_it", "lead_over_it_low", "lead_over_it_high"), result.difference(), strict=True))


def ppo_page() -> Page:
    figure, curves, gin, others = Figure(figsize=(12, 7), layout="constrained"), [], [], []
    first, *rest = figure.subplots(2, 3).flat
    for seed in SEEDS:
        run = train(GIN, seed=seed, steps=2_000_000, against="simple", eval_matches=400, out=f"runs/{GIN}-{seed}")
        curves.append(run.curve.assign(game=GIN, seed=seed))
        gin.append(rating(run, GIN, seed, "simple", matches=4_000))
    by_seed = {f"seed {seed}": curve for seed, curve in zip(SEEDS, curves, strict=True)}
    draw_curves(first, by_seed, "match_win_rate", f"{GIN}: matches won against simple")

    for axes, game in zip(rest, OTHERS, strict=True):
        rivals = ["random", "greedy"]
        run = train(game, seed=1, steps=500_000, checkpoints=5, against=rivals, eval_hands=400, out=f"runs/{game}")
        curves.append(run.curve.assign(game=game, seed=1))
        others += [rating(run, game, 1, rival, hands=4_000) for rival in rivals]
        by_rival = {f"against {rival}": rows for rival, rows in run.curve.groupby("against", sort=False)}
        draw_curves(axes, by_rival, "mean_score", f"{game}: points a hand")

    for axes in (first, rest[0]):
        axes.legend(frameon=False)
    figure.suptitle("PPO from scratch, learning against greedy, with 95% intervals", x=0.01, ha="left", weight="bold")
    median = pd.DataFrame(gin)["match_win_rate"].median()
    return Page(
        "PPO from scratch",
        "How far does `rummy train --algo ppo` get in each game, with its defaults and no imitation?",
        [
            f"The median of three seeds wins {median:.0%} of `{GIN}` matches against `simple`, which it never met.",
            "Each run learns against `greedy`, and is rated on fresh deals: 4,000 matches of Gin, or 4,000 hands.",
            "The lead is the network's points a hand less its opponent's. Intervals are 95%.",
        ],
        {"Gin": pd.DataFrame(gin), "The other games": pd.DataFrame(others)},
        {"ratings": pd.DataFrame(gin + others), "curves": pd.concat(curves, ignore_index=True)},
        {"curves": figure},
        remaking("ppo"),
    )


def exploit_page() -> Page:
    runs = {
        name: exploit(GIN, name, steps=steps, matches=10_000, seed=1, out=f"runs/exploit-{name}")
        for name, steps in HANDS_AGAINST.items()
    }
    bounds = pd.concat([run.bound for run in runs.values()], ignore_index=True).filter(regex="^(?!mean_kitty)")
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    curves = {f"against {name}": run.curve for name, run in runs.items()}
    draw_curves(figure.subplots(), curves, "mean_score", "Each response's points a hand, as it learns")
    figure.axes[0].set(xscale="log", xlim=(HANDS_AGAINST["simple"] / 5, 1.3 * HANDS_AGAINST["champion"]))
    figure.axes[0].legend(frameon=False)
    shares = (f"{row.match_win_rate:.1%} against `{row.against}`" for row in bounds.itertuples())
    return Page(
        f"Responses to the {GIN} agents",
        "How much can be won from `simple`, `expert` and `champion` by training against that agent alone?",
        [
            f"Of 10,000 matches on fresh deals, the responses win {', '.join(shares)}.",
            "These are lower bounds on exploitability: another kind of learner may find more.",
            f"Each starts from the champion. It learns for {HANDS_AGAINST['champion']:,} hands against `champion`,"
            f" or else for {HANDS_AGAINST['simple']:,}.",
        ],
        {"Bounds": bounds},
        {"bounds": bounds},
        {"curves": figure},
        remaking("exploit"),
    )


def exact_page() -> Page:
    rows, lengths = [], (200_000, 1_000_000)
    for name in ("greedy", "expert", "champion:version=2"):
        true = exploit("gin-tiny", name, exact=True).exploitability
        for steps in lengths:
            folder = f"runs/exploit-tiny-{name.partition(':')[0]}-{steps}"
            bound = exploit("gin-tiny", name, steps=steps, hands=400_000, seed=1, out=folder).bound.iloc[0]
            points = {end: bound[f"mean_score{end}"] for end in ("", "_low", "_high")}
            row = {"against": name, "exploitability": true, "training_hands": steps}
            row |= {f"learned{end}": figure for end, figure in points.items()}
            rows.append(row | {f"found_rate{end}": figure / true for end, figure in points.items()})
    table = pd.DataFrame(rows)
    short, long = (table[table["training_hands"] == steps].reset_index() for steps in lengths)
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.barh(long.index - 0.27, long["exploitability"], 0.27, color=GREY, label="the best response")
    for shift, runs, steps, colour in zip((0, 0.27), (long, short), lengths[::-1], COLOURS, strict=False):
        errors, label = runs["learned_high"] - runs["learned"], f"learned in {steps:,} hands"
        axes.barh(runs.index + shift, runs["learned"], 0.27, xerr=errors, color=colour, label=label)
    axes.set_yticks(long.index, [f"against {name}" for name in long["against"]])
    axes.invert_yaxis()
    plain(axes, "Points a hand in gin-tiny, with 95% intervals")
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    shares = (f"{row.found_rate:z.0%} against `{row.against}`" for row in long.itertuples())
    return Page(
        "Learned and best responses in gin-tiny",
        "How much of an agent's true exploitability does a learned response find?",
        [
            f"In `gin-tiny`, after {lengths[1]:,} hands of training, it finds {', '.join(shares)}.",
            f"After the default {lengths[0]:,} it finds at most {short['found_rate'].max():.0%}, so an agent from "
            "which it wins little may still be far from unbeatable.",
            "The true figures, in points a hand, are from `rummy exploit gin-tiny AGENT --exact`. Each learned "
            "response is one run, which starts from the champion and is measured on 400,000 fresh hands.",
            "None of these agents was made for so small a game, and the shares in full Gin may differ.",
        ],
        {"Responses": table},
        {"responses": table},
        {"responses": figure},
        remaking("exploit-exact"),
    )
