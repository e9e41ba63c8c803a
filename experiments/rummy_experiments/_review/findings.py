"""What a review found: each player's errors and luck, the kinds of error that cost most, and the trend over time."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from rummy_env._rules.options import Rules
from rummy_experiments._family.narration import YOU, called
from rummy_experiments._review.judging import LABELS, NO_ERROR, PER_CENT, Verdict, least_losses, scale_text
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, with_interval
from rummy_experiments._studies.findings import Figures, Findings

_WORST_A_PLAYER = 5
_MOST_STRETCHES = 12  # of a trend
_SEAT = ["file", "hand", "seat"]
_COUNTED = dict(zip(("inaccuracies", "mistakes", "blunders"), LABELS[1:], strict=True))
_HEADINGS = {"action": "played", "best": "better", "loss_per_hand": "lost a hand", "loss": "lost", "reason": "why"}
_HEADINGS |= {"error_rate": "error rate", "score": "mean_score", "luck": "luck a hand", "unit": "losses in"}
_DECIMALS = {"loss_per_hand": 2, "luck": 1}
_MOVE_TYPES = {"file": str, "hand": int, **get_type_hints(Verdict)}  # which a table with no rows would lack


class Review(Findings):
    """Has the tables that `review` lists, and the facts `judge` and `thresholds`."""

    def figures(self) -> Figures:
        from rummy_experiments._review.figures import review_figures

        return review_figures(self)

    def _shown(self) -> dict[str, pd.DataFrame]:
        """Every move of a single hand, or else the worst moves, the kinds of error and any trend; then the players."""
        kinds = self.kinds.drop(columns="loss").assign(share=self.kinds["share"].map("{:.0%}".format))
        if len(self.hands.drop_duplicates(["file", "hand"])) == 1:
            shown = {"Moves": self._listed(self.moves).drop(columns="hand")}
        else:
            shown = {"Worst moves": self._listed(self.worst), "Errors by kind": kinds, "Over time": self.trend}
        return {
            heading: frame.assign(player=frame["player"].map(called)).round(_DECIMALS).rename(columns=_heading)
            for heading, frame in (shown | {"Players": self.players.drop(columns=["seat", "hands"])}).items()
        }

    def _listed(self, moves: pd.DataFrame) -> pd.DataFrame:
        losses = [_loss_text(move) for move in moves.to_dict("records")]
        told = moves.assign(file=moves["file"].map(_short), loss=pd.Series(losses, moves.index, dtype=object))
        told = told.assign(best=told["best"].where(moves["loss"] > 0), loss=told["loss"].where(moves["loss"] > 0))
        told["reason"] = told["reason"].where(moves["label"] != LABELS[0])
        where = ["file"] * (self.hands["file"].nunique() > 1) + ["hand", "move", "player"]
        return told[[*where, "action", "best", "loss", "label", "reason"]]


def _short(file: str) -> str:
    return Path(file).name


def _loss_text(move: Mapping[Any, Any]) -> str:
    if np.isnan(move["win_chance"]):
        return f"{move['loss']:.1f}"
    return f"{move['loss']:.1f}% ({move['best_value'] - move['value']:z.1f} points)"


def _heading(column: str) -> str:
    """A column's name in print. Any `_low` or `_high` stays."""
    return next((column.replace(name, text) for name, text in _HEADINGS.items() if column.startswith(name)), column)


def review_of(
    moves: pd.DataFrame,
    hands: pd.DataFrame,
    scales: Sequence[tuple[Rules, str]],
    judge: str,
    *,
    available: int,
    are_tables: bool,
) -> Review:
    """From a row for each judged move, and one for each hand and seat. Hands with the same `deal` are one sample.

    Args:
        scales: the rules of the hands, each with the unit of its losses.
        are_tables: whether the hands are a run's, and so in no order of time.
    """
    hands = hands.assign(player=_distinct_names(hands))
    moves = moves.astype(_MOVE_TYPES).merge(hands[[*_SEAT, "player"]], on=_SEAT)
    moves.insert(4, "player", moves.pop("player"))
    totals = moves.groupby(_SEAT)["loss"].agg(loss="sum", moves="size")
    hands = hands.join(totals, on=_SEAT).fillna({"loss": 0, "moves": 0}).astype({"moves": int})
    players = pd.DataFrame(
        [_player(name, own, moves[moves["player"] == name]) for name, own in hands.groupby("player", sort=False)]
    )
    errors = moves[moves["label"] != LABELS[0]].sort_values("loss", ascending=False, kind="stable")
    tables = {
        "moves": moves,
        "hands": hands.drop(columns="deal"),
        "players": players,
        "worst": players[["player"]].merge(errors.groupby("player").head(_WORST_A_PLAYER))[moves.columns],
        "kinds": _kinds(moves, players),
        "trend": _trend(hands[:0] if are_tables else hands),
    }
    games = " and ".join(dict.fromkeys(f"{played.name}, {played.players} players" for played, _ in scales))
    thresholds = {
        "a match" if unit == PER_CENT else played.name: dict(zip(LABELS[1:], least_losses(played, unit), strict=True))
        for played, unit in scales
    }
    title = f"{games}: {_span(hands, available, 'tables' if are_tables else 'files')}, reviewed by {judge}"
    notes = [*_notes(tables), *dict.fromkeys(scale_text(*scale) for scale in scales)]
    notes.append("The error rate is what a move loses on average.")
    notes[-1] += " Luck is what the deal and the draws gave, in points." * bool(hands["luck"].notna().any())
    return Review(title, tables, notes, {"judge": judge, "thresholds": thresholds})


def _span(hands: pd.DataFrame, available: int, parts: str) -> str:
    count, files = len(hands.drop_duplicates(["file", "hand"])), hands["file"].nunique()
    if files > 1:
        return f"{count:,}{f' of {available:,}' * (count < available)} hands in {files:,} {parts}"
    if count < available:
        return f"hand {hands['hand'][0]:,}" if count == 1 else f"the first {count:,} of {available:,} hands"
    return f"{count:,} hand{'s' * (count > 1)}"


def _distinct_names(hands: pd.DataFrame) -> pd.Series:
    """Losses in a player's matches are in another unit than those in lone hands, so the two are kept apart."""
    names = hands["player"]
    is_mixed = hands.groupby("player")["unit"].transform("nunique") > 1
    return names.mask(is_mixed & (hands["unit"] == PER_CENT), names.map(called) + " (in matches)")


def _ratio(amounts: pd.Series, counts: pd.Series, deals: pd.Series, *, is_loss: bool = False) -> Estimate:
    if not counts.any():
        return NOT_MEASURED
    ratio = Measured.ratio(*(column.groupby(deals).sum().to_numpy(float) for column in (amounts, counts)))
    return ratio.positive if is_loss else ratio.estimate


def _error_rate(hands: pd.DataFrame) -> dict[str, float]:
    return with_interval("error_rate", _ratio(hands["loss"], hands["moves"], hands["deal"], is_loss=True))


def _player(name: Any, hands: pd.DataFrame, moves: pd.DataFrame) -> dict[str, Any]:
    scores, deals, adjusted = hands["score"], hands["deal"], hands["score"] - hands["luck"]
    return {
        "player": name,
        "seat": int(hands["seat"].iloc[0]) if hands["seat"].nunique() == 1 else None,
        "hands": len(hands),
        "moves": len(moves),
        "unit": hands["unit"].iloc[0],
        **_error_rate(hands),
        "loss_per_hand": hands["loss"].mean(),
        **{column: int((moves["label"] == label).sum()) for column, label in _COUNTED.items()},
        **with_interval("score", _ratio(scores, scores.notna(), deals)),
        "luck": hands["luck"].mean(),
        **with_interval("adjusted_score", _ratio(adjusted, adjusted.notna(), deals)),
    }


def _kinds(moves: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    errors = moves[moves["kind"] != NO_ERROR].groupby(["player", "kind"], as_index=False)["loss"]
    kinds = errors.agg(moves="size", loss="sum").sort_values("loss", ascending=False, kind="stable")
    kinds = players[["player", "hands"]].merge(kinds)
    all_lost = kinds.groupby("player")["loss"].transform("sum")
    return kinds.assign(loss_per_hand=kinds["loss"] / kinds.pop("hands"), share=kinds["loss"] / all_lost)


def _trend(hands: pd.DataFrame) -> pd.DataFrame:
    """For each player who is in several files, the error rate in each stretch of them."""
    rows = []
    for player, own in hands.groupby("player", sort=False):
        files = own["file"].unique().tolist()
        for stretch in np.array_split(files, min(len(files), _MOST_STRETCHES)) if len(files) > 1 else ():
            within, named = own[own["file"].isin(stretch)], " to ".join(dict.fromkeys(map(_short, stretch[[0, -1]])))
            rows.append({"player": player, "files": named, "hands": len(within), **_error_rate(within)})
    return pd.DataFrame(rows, columns=["player", "files", "hands", *with_interval("error_rate", NOT_MEASURED)])


def _notes(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    notes = []
    for player in tables["players"].itertuples():
        kinds = tables["kinds"][tables["kinds"]["player"] == player.player]
        name, lost = called(str(player.player)), float(player.loss_per_hand)
        moves = f"by {'your' if name.partition(' (')[0] == YOU else 'its'} moves"
        if len(kinds) and lost >= 0.05:
            what = f"{lost:.1f}% a hand" if player.unit == PER_CENT else f"{lost:.1f} points a hand"
            moves += ", from the chance of winning the match" * (player.unit == PER_CENT)
            costliest = f"The costliest kind was the {kinds.iloc[0]['kind']}, with {kinds.iloc[0]['share']:.0%}."
            notes.append(f"{name} lost {what} {moves}. {costliest}")
        else:
            notes.append(f"{name} lost next to nothing {moves}.")
    return notes
