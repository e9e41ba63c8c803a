"""`rummy simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rummy_experiments._cli._app import (
    MEASURE,
    AgentNames,
    AsJson,
    Cluster,
    GameName,
    Hands,
    Luck,
    Matches,
    OnIllegal,
    Out,
    Players,
    RecordCount,
    RuleChanges,
    Seed,
    Totals,
    Verify,
    Workers,
    app,
    record_count,
)
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

if TYPE_CHECKING:
    from rummy_experiments._simulation.reading.result import Result


@app.command(rich_help_panel=MEASURE)
def simulate(
    game: GameName,
    agents: AgentNames,
    hands: Hands = None,
    matches: Matches = None,
    luck: Luck = False,
    on_illegal: OnIllegal = None,
    players: Players = None,
    rule: RuleChanges = None,
    totals: Totals = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    records: RecordCount = "0",
    as_json: AsJson = False,
) -> None:
    """Play agents against each other, each in every seat over the same deals."""
    from rummy_env import RummyError
    from rummy_experiments._simulation.simulate import simulate

    played, recorded = chosen_rules(game, players, rule), record_count(records)
    if recorded and out is None:
        raise RummyError("--records needs --out, a folder to keep them in")
    result = simulate(
        played,
        agents,
        hands=hands,
        matches=matches,
        totals=totals,
        seed=seed,
        workers=workers,
        cluster=cluster,
        out=out,
        verify=verify,
        records=recorded,
        luck=luck,
        on_illegal=on_illegal,
    )
    print_simulation(result, out, as_json)


def print_simulation(result: "Result", out: str | None, as_json: bool) -> None:
    from rummy_experiments._cli._output import print_json
    from rummy_experiments._simulation.simulate import PLOT

    if as_json:
        print_json(result_json(result))
    else:
        print_result(result)
        print(f"\nThe plot is {Path(out, PLOT)}." if out else "\nAdd --out DIR to keep the hands and a plot.")


def result_json(result: "Result") -> dict[str, Any]:
    return {
        "game": result.rules.name,
        "rules": result.rules.options,
        "seed": result._schedule.seed,
        "hands": int(result.endings.sum()),
        "summary": result.summary,
        "difference_of": result._names[:2],
        "difference": result.difference()._asdict(),
        **({"adjusted_difference": result.difference(adjusted=True)._asdict()} if result._schedule.luck else {}),
        "endings": result.endings.to_dict(),
        **({"usage": result.usage} if result.usage["moves"].any() else {}),
        "notes": result._notes,
    }


def print_result(result: "Result") -> None:
    from rummy_experiments._cli._output import print_table
    from rummy_experiments._display.tables import readable, scores_in

    endings = result.endings
    print(f"{result._title}, with 95% intervals\n")
    print_table(*readable(scores_in(result.summary)), numbers=True)
    print("", *result._leads, sep="\n")
    shares = [f"{name} {hands / endings.sum():.2%}" for name, hands in endings.items() if hands and name != "truncated"]
    print(f"Endings: {', '.join([*shares, 'truncated'])} {endings['truncated']:,} hands")
    for note in result._notes:
        print(note)
