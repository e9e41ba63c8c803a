"""`rummy advise`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rummy_experiments._cli._app import LOOK_UP, AsJson, Players, RuleChanges, Seed, Totals, app
from rummy_experiments._cli._output import print_json, print_table
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

_TYPED, _RECORDED = "A typed position, in which you are seat 0", "A moment in a record"


def _typed(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=_TYPED)


@app.command(rich_help_panel=LOOK_UP)
def advise(
    source: Annotated[str, typer.Argument(metavar="GAME|FILE", help="A preset, a record, a typed game or a run.")],
    cards: Annotated[
        list[str] | None, typer.Argument(metavar="[CARDS]", help="After a preset: your hand, any card just drawn last.")
    ] = None,
    pile: Annotated[
        str | None, _typed("The discard pile, top last: all of it, unless you give --stock.", "CARDS")
    ] = None,
    stock: Annotated[int | None, _typed("How many cards are left in the stock.", "N")] = None,
    taken: Annotated[str | None, _typed("What you have just taken from the pile, deepest first.", "CARDS")] = None,
    known: Annotated[list[str] | None, _typed("What a seat took from the pile and still holds.", "SEAT:CARDS")] = None,
    melds: Annotated[
        list[str] | None, _typed("A seat's melds as they now stand, with / between.", "SEAT:MELDS")
    ] = None,
    size: Annotated[list[str] | None, _typed("How many cards a seat holds, after any lay-offs.", "SEAT:N")] = None,
    calls: Annotated[list[str] | None, _typed("How many calls of May I a seat has been allowed.", "SEAT:N")] = None,
    contract: Annotated[int | None, _typed("Which of the contracts it is, from 1.", "N")] = None,
    phase: Annotated[
        str | None, _typed("In games with calls: draw, discard, kentucky, may-i or answer.", "NAME")
    ] = None,
    discarder: Annotated[int | None, _typed("Who made the discard on which you may call.", "SEAT")] = None,
    caller: Annotated[int | None, _typed("Whose May I you must answer.", "SEAT")] = None,
    turns: Annotated[int | None, _typed("How many discards have been made.", "N")] = None,
    dealer: Annotated[int | None, _typed("Who dealt.", "SEAT")] = None,
    upcard: Annotated[str | None, _typed("In Oklahoma Gin, the first up-card.", "CARD")] = None,
    cut: Annotated[str | None, _typed("In Indian Rummy, the cut card, which names the wild rank.", "CARD")] = None,
    dropped: Annotated[list[str] | None, _typed("What a seat owes for having dropped.", "SEAT:POINTS")] = None,
    players: Players = None,
    rule: RuleChanges = None,
    totals: Totals = None,
    hand: Annotated[int | None, typer.Option(help="Which hand, from 0.", rich_help_panel=_RECORDED)] = None,
    move: Annotated[
        int | None, typer.Option(help="After how many of its actions; by default, all.", rich_help_panel=_RECORDED)
    ] = None,
    agent: Annotated[str | None, typer.Option(help="A second opinion, in place of the usual judge.")] = None,
    samples: Annotated[int | None, typer.Option(help="Worlds in which an --agent plays each move out.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Rank the legal moves of a position, by points or by the chance of winning the match."""
    from rummy_env import Position, RummyError
    from rummy_env._base.checks import whole_number
    from rummy_env._game.totals import at_score
    from rummy_env._rules.game_file import is_game_file
    from rummy_env._rules.presets import PRESETS
    from rummy_experiments._play.judge import SAMPLES, Judge
    from rummy_experiments._play.sources import led_up_to, named_hands, opened

    told: dict[str, Any] = {"pile": pile, "taken": taken, "contract": contract, "phase": phase and phase.lower()}
    told |= {"discarder": discarder, "caller": caller, "turns": turns, "dealer": dealer, "upcard": upcard}
    told |= {"known": _by_seat("known", known), "melds": _by_seat("melds", melds, " / ")}
    told |= {"sizes": _by_seat("size", size), "calls": _by_seat("calls", calls), "stock": stock}
    told |= {"cut": cut, "dropped": _by_seat("dropped", dropped)}
    given = {name: value for name, value in told.items() if value not in (None, {})}
    played, is_game = None, is_game_file(source) or (source.lower() in PRESETS and not Path(source).exists())
    if cards:
        if hand is not None or move is not None:
            raise RummyError("--hand and --move are for a record, not for a typed position")
        view = Position(chosen_rules(source, players, rule), cards, **given).view()
    elif given or players is not None or rule or is_game:
        raise RummyError("a typed position needs the cards of your hand after the game's name")
    else:
        recorded = (record := named_hands(Path(source), hand)).hands[-1]
        record = record if hand is None else led_up_to(opened(Path(source)), hand)
        last = len(recorded.actions) - (recorded.scores is not None)
        if move is None and recorded.scores:
            raise RummyError(f"the hand is over: choose a moment with --move N, from 0 to {last}")
        move = last if move is None else whole_number("--move", move, 0, last)
        view, played = record.replay(moves=move).view(), next(iter(recorded.actions[move:]), None)
        if view.seat not in recorded.known_seats:
            raise RummyError(f"move {move} is seat {view.seat}'s, whose cards are hidden: choose another with --move N")
    view = view if totals is None else at_score(view, totals)
    judge = Judge(agent, SAMPLES if samples is None else samples, seed)
    name, advice = judge.agent.name, judge.rows(view)
    if as_json:
        print_json({"seat": view.seat, "agent": name, "samples": judge.samples, "played": played, "moves": advice})
        return
    print(view, end="\n\n")
    in_match = judge.values(view)[0].in_match if advice else False
    rows = [
        (row["action"], *([f"{row['win_chance']:.1%}"] if in_match else []), _with_margin(row), row["reason"])
        for row in advice
    ]
    print_table(["move", *["wins the match"] * in_match, "points", "why"], rows, numbers=True)
    print(f"\n{judge.method(view)}")
    if played:
        print(f"The record goes on: {played}")


def _with_margin(row: dict[str, Any]) -> str:
    margin = (row["points_high"] - row["points_low"]) / 2
    return f"{row['points']:+.1f} ± {margin:.1f}"


def _by_seat(option: str, typed: list[str] | None, between: str = " ") -> dict[int, Any]:
    """The texts or numbers of an option that is given as SEAT:TEXT. The texts for one seat are joined."""
    from rummy_agents._core.spec import typed_value

    found: dict[int, list[str]] = {}
    for text in typed or ():
        seat, colon, rest = text.partition(":")
        if not colon or not seat.strip().isdecimal() or len(seat) > 9:
            raise typer.BadParameter(f"put the seat first, as in '1:{text[:60]}'", param_hint=f"--{option}")
        found.setdefault(int(seat), []).append(rest.strip())
    return {seat: typed_value(between.join(texts)) for seat, texts in found.items()}
