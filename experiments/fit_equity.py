"""Fit match equity to the champion's own play: `python experiments/fit_equity.py [PRESET...]`, by default all.

For each table size it measures how far a hand moves a lead and a race. Where a match is a race, it then finds the
sharpness under which the winners of matches, played out from random scores, were likeliest. Where a leader can sit out
a hand, and so shed risk, it finds the spread in that way too. This changes how the latest champion plays, so it belongs
to the making of a new version.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

import rummy_agents
import rummy_env
from rummy_agents._core.function_pointers import PolicyHandles
from rummy_agents._core.play_loop import play_hand
from rummy_agents._td.match_equity import MATCH, chance_after_hand, gin_gains
from rummy_agents._td.pace import FITTED, pace_of
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry

SEED = 8_000_000
HANDS = 300  # at each table size
SHORT_MATCH, SHORT_MATCH_HANDS = 4, 12_000
RACE_HANDS = {"knocking": 4_000, "melding": 900, "indian": 1_500}  # in its place; four times as many for two


def matches(rules: rummy_env.Rules, hands: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, float]]:
    """For each match: the totals at each deal, each hand's scores, the winners, and a typical score."""
    seated = PolicyHandles([rummy_agents.make("champion")._compiled(rules)] * rules.players)
    state, rng, seats = Setup(rules, match=True).states(1, SEED), np.random.default_rng(SEED), np.arange(rules.players)
    view, sign = state[0]["live_view"], -1 if rules.scoring == "penalty" else 1
    while hands > 0:
        entry.start(state, hands, 0)
        if goal := rules.target or rules.pool:
            view["totals"][seats] = sign * rng.integers(goal, size=rules.players)
            entry.deal_pack(state)
        totals, scores = [], []
        while not view["match_over"]:
            if totals:
                entry.next_hand(state)
            totals.append(view["totals"][seats])
            play_hand(state[0], seated.handles, seats)
            scores.append(view["scores"][seats])
        hands -= len(scores)
        yield np.array(totals), np.array(scores), view["match_wins"][seats], float(seated.memories[0]["scale"][0])


def likeliest(rules: rummy_env.Rules, name: str, found: dict[str, float], played: list[tuple[Any, ...]]) -> float:
    """The value of one of the pace's fields that best foretells the winners of these matches."""
    view, match = Setup(rules, match=True).states(1, SEED)[0]["live_view"], np.zeros(1, MATCH)[0]
    match["pace"], match["scale"] = pace_of(rules), max(scale for *_, scale in played)
    match["pace"]["race_unit"] = found["race_unit"]

    def log_loss(tried: float) -> float:
        match["pace"][name], loss = tried, 0.0
        for totals, _, wins, _ in played:
            for view["hand_number"], view["totals"][: rules.players] in enumerate(totals, -1):
                loss -= np.log(chance_after_hand(view, match, int(wins.argmax())) + 1e-6)
        return loss

    return float(minimize_scalar(log_loss, bounds=(0.3, 6), options={"xatol": 0.01}).x)


def fitted(rules: rummy_env.Rules) -> dict[str, float]:
    is_race = bool(rules.target or rules.pool)
    hands = (
        RACE_HANDS[rules.family] * (4 if rules.players == 2 else 1)
        if is_race
        else HANDS * (4 if rules.players == 2 else 1)
    )
    played = list(matches(rules, hands))
    _, by_match, _, scales = zip(*played, strict=True)
    scores = np.concatenate(by_match)
    progress = (-scores if rules.scoring == "penalty" else scores).max(axis=1)
    gin_win = np.average(np.arange(len(gin_gains())) + 1, weights=gin_gains())
    found = {"race_unit": progress[progress > 0].mean() / gin_win}
    found["spread"] = np.sqrt(2 * scores.var(axis=1, ddof=1).mean()) / max(scales)
    if is_race:
        found["sharpness"] = likeliest(rules, "sharpness", found, played)
    elif np.isfinite(pace_of(rules)["safe_lead"]):
        short = rummy_env.rules(rules, rounds=SHORT_MATCH)
        found["spread"] = likeliest(short, "spread", found, list(matches(short, SHORT_MATCH_HANDS)))
    return {name: round(float(number), 2) for name, number in found.items()}


if __name__ == "__main__":
    for name in sys.argv[1:] or rummy_env.games():
        fewest, most = rummy_env.rules(name).spec.players
        tables = {}
        for players in range(fewest, most + 1):
            try:
                table = rummy_env.rules(name, players=players)
            except rummy_env.RulesError:  # a small pack seats fewer
                break
            tables[str(players)] = fitted(table)
        print(name, tables, flush=True)
        stored = json.loads(FITTED.read_text(encoding="utf-8")) | {name: tables}
        lines = (f" {json.dumps(preset)}: {json.dumps(stored[preset])}" for preset in sorted(stored))
        FITTED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
