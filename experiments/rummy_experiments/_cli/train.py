"""`rummy train` and `rummy import-ppo`."""

import json
from typing import Annotated, Any

import typer

from rummy_experiments._cli._app import TRAIN, AsJson, GameName, Players, RuleChanges, Seed, Workers, app, large_count
from rummy_experiments._simulation.planning.rule_flags import chosen_rules


def _option(name: str, metavar: str, about: str) -> Any:
    return typer.Option(name, metavar=metavar, help=about)


def _count(name: str, about: str) -> Any:
    return typer.Option(name, metavar="N", parser=large_count, help=about)


def _settings(changes: list[str] | None) -> dict[str, Any]:
    from rummy_agents._core.spec import typed_value

    settings = {}
    for change in changes or ():
        key, equals, text = change.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not equals or key in settings:
            raise typer.BadParameter(f"write each setting once, as key=value, unlike {change!r}", param_hint="--set")
        try:
            settings[key] = json.loads(text) if text.lstrip().startswith(("[", "{")) else typed_value(text)
        except (ValueError, RecursionError) as error:
            raise typer.BadParameter(f"{key} is not valid JSON: {error}", param_hint="--set") from None
    return settings


@app.command(rich_help_panel=TRAIN)
def train(
    game: GameName,
    algo: Annotated[str, _option("--algo", "ppo|td", "The algorithm.")] = "ppo",
    steps: Annotated[int | None, _count("--steps", "How long to learn.")] = None,
    minutes: Annotated[float | None, _option("--minutes", "M", "How long to learn, in CPU minutes.")] = None,
    opponents: Annotated[list[str] | None, _option("--opponent", "AGENT", "Learn against it. Repeatable.")] = None,
    self_play: Annotated[float | None, _option("--self-play", "SHARE", "Past selves' share of the seats.")] = None,
    imitate: Annotated[str | None, _option("--imitate", "AGENT", "Begin by learning its moves.")] = None,
    changes: Annotated[list[str] | None, _option("--set", "KEY=VALUE", "Change a setting of the algorithm.")] = None,
    checkpoints: Annotated[int, _option("--checkpoints", "N", "How many times to save and rate the agent.")] = 10,
    against: Annotated[list[str] | None, _option("--against", "AGENT", "Rate against it. Repeatable.")] = None,
    eval_hands: Annotated[int | None, _count("--eval-hands", "Hands in each rating; by default, 2,000.")] = None,
    eval_matches: Annotated[int | None, _count("--eval-matches", "Rate by matches instead.")] = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    out: Annotated[str | None, _option("--out", "DIR", "The run's folder; by default, runs/GAME-ALGO.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train an agent, rating it as it learns. Give the same command again to resume a run."""
    import inspect

    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._training.train import train

    named: dict[str, Any] = {"opponents": opponents, "self_play": self_play, "imitate": imitate}
    settings, given = _settings(changes), {name: value for name, value in named.items() if value is not None}
    for name in settings.keys() & {*given, *inspect.signature(train).parameters}:
        raise typer.BadParameter(f"{name} has an option of its own", param_hint="--set")
    findings = train(
        chosen_rules(game, players, rule),
        algo.lower(),
        out=out,
        steps=steps,
        minutes=minutes,
        seed=seed,
        checkpoints=checkpoints,
        against=against or "greedy",
        eval_hands=eval_hands,
        eval_matches=eval_matches,
        workers=workers,
        progress=not as_json,
        **settings | given,
    )
    findings.facts["weights"] = str(findings.weights)
    findings.notes.append(f"The agent is {findings.weights}: give that wherever an agent is named.")
    print_findings(findings, str(findings.weights.parent), as_json)


@app.command("import-ppo", rich_help_panel=TRAIN)
def import_ppo(
    game: GameName,
    checkpoint: Annotated[str, typer.Argument(metavar="CHECKPOINT", help="The zip file that MaskablePPO saved.")],
    out: Annotated[str, _option("--out", "FILE", "The weights file to write, ending in .safetensors.")],
    players: Players = None,
    rule: RuleChanges = None,
) -> None:
    """Turn your own MaskablePPO checkpoint into a weights file, which is an agent everywhere."""
    import rummy_agents

    rummy_agents.import_ppo(checkpoint, chosen_rules(game, players, rule), out)
    print(f"The agent is {out}: give that wherever an agent is named.")
