"""Commands that answer without playing: games, agents, rules, melds, score and warm."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import LOOK_UP, AsJson, GameName, Players, RuleChanges, Workers, app
from rummy_experiments._cli._output import print_json, print_table
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

Cut = Annotated[str | None, typer.Option(metavar="CARD", help="In Indian Rummy, the card that names the wild rank.")]


@app.command(rich_help_panel=LOOK_UP)
def games(as_json: AsJson = False) -> None:
    """List the games."""
    from rummy_env._rules.presets import PRESETS, SPECS

    found = [(name, SPECS[name].players, about) for name, (_, _, about) in PRESETS.items()]
    if as_json:
        print_json([{"name": name, "players": players, "about": about} for name, players, about in found])
    else:
        print_table(["game", "players", ""], [(name, f"{low} to {high}", about) for name, (low, high), about in found])


@app.command(rich_help_panel=LOOK_UP)
def agents(as_json: AsJson = False) -> None:
    """List the shipped agents and their parameters."""
    from rummy_agents._registry.built_in import BUILT_IN

    found = [(name, agent.games_text(), agent.about, agent.params()) for name, agent in BUILT_IN.items()]
    if as_json:
        print_json([dict(zip(("name", "games", "about", "params"), agent, strict=True)) for agent in found])
    else:
        print_table(["agent", "games", "", "parameters"], [(*agent, ", ".join(params)) for *agent, params in found])
        print("\nSet parameters as in greedy:knock=5,early=3. Name your own agent as file.py or file.py::Name,")
        print("a program as exec:COMMAND, a Java bot as eaai:CLASSPATH::Class, a language model as llm:model=M,url=U.")


@app.command(rich_help_panel=LOOK_UP)
def rules(
    game: GameName,
    players: Players = None,
    rule: RuleChanges = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print the game as a file to change and play.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write out a game's rules, from the options in force."""
    from rummy_env import RummyError
    from rummy_env.render._game_toml import game_toml
    from rummy_env.render._rules_text import rules_text

    played = chosen_rules(game, players, rule)
    if toml and as_json:
        raise RummyError("give --toml or --json, and not both")
    if toml:
        print(game_toml(played))
    elif as_json:
        print_json({"game": played.name, "options": played.options, "text": rules_text(played)})
    else:
        print(rules_text(played))


@app.command(rich_help_panel=LOOK_UP)
def melds(
    game: GameName,
    cards: Annotated[list[str], typer.Argument(metavar="CARDS", help="Such as 7H 8H 9H KS.")],
    cut: Cut = None,
    players: Players = None,
    rule: RuleChanges = None,
    as_json: AsJson = False,
) -> None:
    """Sort cards into the melds that leave least value in the hand."""
    from rummy_env import arrange, max_meld_value
    from rummy_env.render._text import cards_text, count_text

    played = chosen_rules(game, players, rule)
    best, most = arrange(played, cards, cut=cut), max_meld_value(played, cards, cut=cut)
    if as_json:
        found = {"melds": best.melds, "unmelded": best.unmelded, "deadwood": best.deadwood, "max_meld_value": most}
        print_json(found | ({"distance": best.distance} if played.spec.has_cut else {}))
        return
    print(f"Melds:    {' / '.join(map(cards_text, best.melds)) or '-'}")
    print(f"Unmelded: {cards_text(best.unmelded)}")
    print(count_text(best).capitalize() if played.spec.has_cut else f"Deadwood: {best.deadwood}")
    if played.opening:
        print(f"Toward the opening of {played.opening}, these cards can count {most}.")


@app.command(rich_help_panel=LOOK_UP)
def score(
    game: GameName,
    hands: Annotated[
        list[str], typer.Argument(metavar="HAND...", help="Each seat's cards left, in quotes; - for none.")
    ],
    knocker: Annotated[
        int | None,
        typer.Option(help="The seat, from 0, that knocked, went out or declared; none if the stock ran out."),
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="CARDS", help="What a seat put on the table; once for each seat.")
    ] = None,
    one_turn: Annotated[bool, typer.Option("--one-turn", help="The winner went out in one turn.")] = False,
    cut: Cut = None,
    players: Players = None,
    rule: RuleChanges = None,
    as_json: AsJson = False,
) -> None:
    """Score the end of a hand."""
    from rummy_env import RummyError, showdown
    from rummy_env._kernel.layout import MAX_PLAYERS
    from rummy_env._rules.cards import words
    from rummy_env.render._text import outcome_text

    def dashless(typed: list[str]) -> list[str]:
        return ["" if cards.strip() == "-" else cards for cards in typed]

    if len(hands) > MAX_PLAYERS and all(len(words(hand)) == 1 for hand in hands):
        raise RummyError('put each hand in quotes, as in "AS 2S 3S" "7H 8H"')
    played = chosen_rules(game, players, rule)
    outcome = showdown(played, dashless(hands), knocker, table=table and dashless(table), one_turn=one_turn, cut=cut)
    if as_json:
        print_json(outcome)
    else:
        print(outcome_text(played, outcome))


@app.command(rich_help_panel=LOOK_UP)
def warm(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, all.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Also remove what other versions left in the cache.")] = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Compile the engine, the environments and the shipped agents ahead of time."""
    from rummy_env._kernel.compiler.cache import cache_root
    from rummy_experiments._simulation.playing import warming

    ready = warming.warm(games or [], workers)
    removed = warming.prune() if prune else 0
    if as_json:
        print_json({"games": ready, "cache": cache_root(), "removed": removed})
    else:
        print(f"Compiled for {', '.join(ready)}. The cache is {cache_root()}.")
        if prune:
            print(f"Stale entries removed: {removed:,}.")
