"""Stored playthroughs that pin how each version of each shipped agent plays.

Run `python tests/agents/pins.py [AGENT...]` to pin a new agent, version or game. It never changes a stored line.
"""

import hashlib
import json
import sys
from pathlib import Path

from rummy_agents import AgentError, make
from rummy_env import Game, games, rules
from rummy_experiments import simulate

FOLDER = Path(__file__).parents[1] / "playthroughs" / "agents"

# These use no floating-point network, so hundreds of their hands come out alike on any processor.
EXACT = ("random", "greedy", "planner", "simple", "expert")


def settings(name, game):
    """The parameters with which an agent is pinned in a game. A search is slow, so it is pinned on few samples."""
    if name == "master":
        return [{}] if game in ("gin", "traditional", "indian") else []
    if name != "search":
        return [{}]
    few = [{"samples": 8}] if game in ("gin", "knock", "traditional", "kalooki-51", "kentucky") else []
    return [{}, {"base": "champion", "samples": 8}] if game == "gin-standard" else few


def seated(agent, game):
    """A game with the agent in every seat: a whole match of Gin, where the score matters to play, or else a hand."""
    played = Game(game, seed=1, match=game == "gin-standard" and not agent.name.startswith(("search", "random")))
    return played, [agent.bind(game, seat, seed=1) for seat in range(played.rules.players)]


def playthrough(agent, game):
    played, players = seated(agent, game)
    moves = []
    while not played.is_over and len(moves) < 300:
        moves.append(str(players[played.seat].act(played.view())))
        played.play(moves[-1])
    return moves


def checksum(agent, game):
    """A hash of the scores and lengths of many hands against itself, which notices a change in a rare position."""
    hands = simulate(game, [agent, agent], players=rules(game).players, hands=200, seed=1, workers=1).hands
    return hashlib.sha256(hands[["score_0", "turns"]].to_numpy("<f8").round(6).tobytes()).hexdigest()[:16]


def stored(name, version):
    path = FOLDER / f"{name}-{version}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def pin(name, version):
    done = {line["game"] for line in stored(name, version)}
    for game in [game for game in games() if game not in done]:
        for params in settings(name, game):
            agent = make(name, **params, version=version)
            try:
                line = {"game": game, "params": params, "moves": playthrough(agent, game)}
            except AgentError as refusal:
                print(f"not pinned: {refusal}")
                continue
            line |= {"checksum": checksum(agent, game)} if name in EXACT else {}
            with (FOLDER / f"{name}-{version}.jsonl").open("a") as file:
                print(json.dumps(line), file=file)


if __name__ == "__main__":
    from rummy_agents._registry.built_in import BUILT_IN

    for name in sys.argv[1:] or BUILT_IN:
        for version in BUILT_IN[name].versions:
            pin(name, version)
