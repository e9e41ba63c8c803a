"""`review`: a verdict on each move, and each player's errors and luck."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import pandas as pd

from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, quoted
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._rules.options import Rules, named_rules
from rummy_experiments._family.narration import YOU, called
from rummy_experiments._luck.meter import make_meter, recorded_luck
from rummy_experiments._options.models import MAX_GAMES
from rummy_experiments._play.sources import checked_hands, chosen_numbers, opened, size_of
from rummy_experiments._review.judging import LABELS, NO_ERROR, Verdict, judge_for, judged, least_losses, scale_text
from rummy_experiments._simulation.planning.schedule import AgentsLike
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.runner import progress_bar
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, with_interval
from rummy_experiments._studies.findings import Figures, Findings

_WORST_A_PLAYER = 5
_COUNTED = dict(zip(("inaccuracies", "mistakes", "blunders"), LABELS[1:], strict=True))
_HEADINGS = {"action": "played", "best": "better", "loss_per_hand": "lost a hand", "loss": "lost"}

HANDS_OF_A_RUN = 500


_HEADINGS |= {"error_rate": "error rate", "score": "mean_score", "luck": "luck a hand"}
_DECIMALS = {"loss_per_hand": 2, "luck": 1}
_MOVE_TYPES = {"hand": int, **get_type_hints(Verdict)}  # which a table with no rows would lack


class Review(Findings):
    """Has the tables `moves`, `hands`, `players`, `worst` and `kinds`, and the facts `judge` and `thresholds`."""

    def figures(self) -> Figures:
        from rummy_experiments._review.figures import review_figures

        return review_figures(self)

    def _shown(self) -> dict[str, pd.DataFrame]:
        """Every move of a single hand, or else the worst moves and the kinds of error; and then the players."""
        is_one_hand = self.hands["hand"].nunique() == 1
        moves = (self.moves if is_one_hand else self.worst).drop(columns=["seat", "value", "best_value", "kind"])
        erred = moves["loss"] > 0
        moves = moves.assign(best=moves["best"].where(erred), loss=moves["loss"].map("{:.1f}".format).where(erred))
        kinds = self.kinds.drop(columns="loss").assign(share=self.kinds["share"].map("{:.0%}".format))
        shown = {"Moves": moves} if is_one_hand else {"Worst moves": moves, "Errors by kind": kinds}
        return {
            heading: frame.assign(player=frame["player"].map(called)).round(_DECIMALS).rename(columns=_heading)
            for heading, frame in (shown | {"Players": self.players.drop(columns=["seat", "hands"])}).items()
        }


def _heading(column: str) -> str:
    """A column's name in print. Any `_low` or `_high` stays."""
    return next((column.replace(name, text) for name, text in _HEADINGS.items() if column.startswith(name)), column)


def review_of(moves: pd.DataFrame, hands: pd.DataFrame, judges: Mapping[Rules, str], available: int) -> Review:
    """From a row for each judged move, and one for each hand and seat. Hands with the same `deal` are one sample."""
    hands = hands.assign(player=_distinct_names(hands))
    moves = moves.astype(_MOVE_TYPES).merge(hands[["hand", "seat", "player"]], on=["hand", "seat"])
    moves.insert(3, "player", moves.pop("player"))
    totals = moves.groupby(["hand", "seat"])["loss"].agg(loss="sum", moves="size")
    hands = hands.join(totals, on=["hand", "seat"]).fillna({"loss": 0, "moves": 0}).astype({"moves": int})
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
    }
    games = " and ".join(dict.fromkeys(f"{played.name}, {played.players} players" for played in judges))
    judge, count = " and ".join(dict.fromkeys(judges.values())), hands["hand"].nunique()
    if count < available:
        span = f"hand {hands['hand'][0]:,}" if count == 1 else f"the first {count:,} of {available:,} hands"
    else:
        span = f"{count:,} hand{'s' * (count > 1)}"
    thresholds = {played.name: dict(zip(LABELS[1:], least_losses(played), strict=True)) for played in judges}
    facts = {"judge": judge, "thresholds": thresholds}
    return Review(f"{games}: {span}, reviewed by {judge}", tables, _notes(tables, judges), facts)


def _distinct_names(hands: pd.DataFrame) -> pd.Series:
    """Where everyone keeps a seat, two players of one name are told apart by it. In a run, copies count as one."""
    if hands.groupby("seat")["player"].nunique().max() > 1:
        return hands["player"]
    is_shared = hands.groupby("player")["seat"].transform("nunique") > 1
    return hands["player"].mask(is_shared, hands["player"] + " (seat " + hands["seat"].astype(str) + ")")


def _ratio(amounts: pd.Series, counts: pd.Series, deals: pd.Series, *, is_loss: bool = False) -> Estimate:
    if not counts.any():
        return NOT_MEASURED
    ratio = Measured.ratio(*(column.groupby(deals).sum().to_numpy(float) for column in (amounts, counts)))
    return ratio.positive if is_loss else ratio.estimate


def _player(name: Any, hands: pd.DataFrame, moves: pd.DataFrame) -> dict[str, Any]:
    scores, deals, finished = hands["score"], hands["deal"], hands["score"].notna()
    return {
        "player": name,
        "seat": int(hands["seat"].iloc[0]) if hands["seat"].nunique() == 1 else None,
        "hands": len(hands),
        "moves": len(moves),
        **with_interval("error_rate", _ratio(hands["loss"], hands["moves"], deals, is_loss=True)),
        "loss_per_hand": hands["loss"].mean(),
        **{column: int((moves["label"] == label).sum()) for column, label in _COUNTED.items()},
        **with_interval("score", _ratio(scores, finished, deals)),
        "luck": hands["luck"].mean(),
        **with_interval("adjusted_score", _ratio(scores - hands["luck"], finished, deals)),
    }


def _kinds(moves: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    errors = moves[moves["kind"] != NO_ERROR].groupby(["player", "kind"], as_index=False)["loss"]
    kinds = errors.agg(moves="size", loss="sum").sort_values("loss", ascending=False, kind="stable")
    kinds = players[["player", "hands"]].merge(kinds)
    all_lost = kinds.groupby("player")["loss"].transform("sum")
    return kinds.assign(loss_per_hand=kinds["loss"] / kinds.pop("hands"), share=kinds["loss"] / all_lost)


def _notes(tables: Mapping[str, pd.DataFrame], games: Iterable[Rules]) -> list[str]:
    notes = []
    for player in tables["players"].itertuples():
        kinds = tables["kinds"][tables["kinds"]["player"] == player.player]
        name = called(str(player.player))
        lost, moves = f"{name} lost", f"by {'your' if name == YOU else 'its'} moves"
        if len(kinds) and player.loss_per_hand >= 0.05:
            costliest = f"The costliest kind was the {kinds.iloc[0]['kind']}, with {kinds.iloc[0]['share']:.0%}."
            notes.append(f"{lost} {player.loss_per_hand:.1f} points a hand {moves}. {costliest}")
        else:
            notes.append(f"{lost} next to nothing {moves}.")
    notes += dict.fromkeys(map(scale_text, games))
    return [*notes, "The error rate is the points lost a move. Luck is what the deal and the draws gave, in points."]


def review(
    source: Record | Game | Result | str | os.PathLike[str],
    *,
    hand: int | None = None,
    hands: int | None = None,
    seats: Sequence[int] | None = None,
    judge: AgentLike | None = None,
    agents: AgentsLike | None = None,
    progress: bool | None = None,
) -> Review:
    """Judge each move from what its seat could see, and measure each player's luck.

    Args:
        source: a `Record`, a `Game`, a simulation's `Result`, or the path of a record or a result folder.
        hand: only this hand, from 0.
        hands: only the first so many hands; by default, all of a record and 500 of a run.
        seats: only the moves of these seats.
        judge: the agent that values the moves; by default, `champion`.
        agents: a run's own bots, needed only for a folder of a release that did not store every hand's moves.
        progress: whether to draw a progress bar; by default, only on a terminal.

    Returns:
        Findings with the tables `moves`, `hands`, `players`, `worst` and `kinds`.
    """
    if isinstance(source, str | os.PathLike):
        source = opened(Path(source).expanduser())
    elif isinstance(source, Game):
        source = source.record()
    elif not isinstance(source, Record | Result):
        raise RummyError(f"review needs a record, a game, a result, or a path to one, not {quoted(source)}")
    if hand is not None and hands is not None:
        raise RummyError("give one hand or a number of hands, and not both")
    usual = None if isinstance(source, Record) else HANDS_OF_A_RUN
    numbers = chosen_numbers(source, hand)[: usual if hands is None else whole_number("hands", hands, 1, MAX_GAMES)]
    chosen, judges, meter_for = None if judge is None else make(judge), {}, cache(make_meter)
    moves: list[tuple[Any, ...]] = []
    results: list[tuple[Any, ...]] = []
    with progress_bar(len(numbers), "hands", len(numbers) > 1 and progress) as advance:
        for number, recorded in zip(numbers, checked_hands(source, numbers, agents), strict=True):
            played = named_rules(recorded.game, recorded.rules)
            if played not in judges:
                judges[played] = judge_for(played, chosen)
            wanted = _checked_seats(seats, played)
            verdicts, game = judged(recorded, judges[played], wanted)
            moves += [(number, *verdict) for verdict in verdicts]
            unknown = [math.nan] * played.players  # luck would tell of the cards that are still hidden
            luck = recorded_luck(game, meter_for(played)) if recorded.scores else unknown
            scores, names = (
                recorded.scores or unknown,
                recorded.agents or [f"seat {seat}" for seat in range(played.players)],
            )
            results += [(number, seat, names[seat], scores[seat], luck[seat], hash(recorded.deal)) for seat in wanted]
            advance(1)
    return review_of(
        pd.DataFrame(moves, columns=["hand", *Verdict._fields]),
        pd.DataFrame(results, columns=["hand", "seat", "player", "score", "luck", "deal"]),
        {played: agent.name for played, agent in judges.items()},
        size_of(source),
    )


def _checked_seats(seats: Sequence[int] | None, played: Rules) -> list[int]:
    if seats is None:
        return list(range(played.players))
    if isinstance(seats, str) or not isinstance(seats, Iterable) or not len(seats):
        raise RummyError(f"seats must be a list of seats, such as [0], not {quoted(seats)}")
    return sorted({whole_number("seat", seat, 0, played.players - 1) for seat in seats})
