"""Your own agents, and datasets.

The game is two-player `gin`.
"""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from figures import Row, run_parts
from yardstick import beside, simple_bot_hands

import rummy_env
import rummy_experiments

GAME = "gin"
SIZE, ACTIONS = rummy_env.observation_layout(GAME).size, rummy_env.BatchEnv(GAME, 1).single_action_space.n
README = Path(__file__).parents[2] / "README.md"


class Network:
    """Two hidden layers of 256, with the weights that they start with."""

    def __init__(self) -> None:
        torch.manual_seed(0)
        hidden = torch.nn.Linear(SIZE, 256), torch.nn.ReLU(), torch.nn.Linear(256, 256), torch.nn.ReLU()
        self.network = torch.nn.Sequential(*hidden, torch.nn.Linear(256, ACTIONS))

    @torch.no_grad()
    def act_batch(self, observations, masks):
        logits = self.network(torch.from_numpy(observations))
        return logits.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(dim=1).numpy()


class Recurrent:
    """A layer of 160 and a GRU of 160, which have about as many weights as `Network`."""

    def __init__(self, width: int = 160) -> None:
        torch.manual_seed(0)
        self.read, self.remember = torch.nn.Linear(SIZE, width), torch.nn.GRUCell(width, width)
        self.moves, self.memory = torch.nn.Linear(width, ACTIONS), torch.zeros(0, width)

    @torch.no_grad()
    def act_batch(self, observations, masks, games, new):
        if games.max() >= len(self.memory):
            self.memory = torch.nn.functional.pad(self.memory, (0, 0, 0, games.max() + 1))
        self.memory[games[new]] = 0
        self.memory[games] = memory = self.remember(
            self.read(torch.from_numpy(observations)).relu(), self.memory[games]
        )
        return self.moves(memory).masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(dim=1).numpy()


def readme_bot() -> type:
    namespace: dict[str, type] = {"rummy_env": rummy_env}
    exec(re.search(r"^class Tidy:\n(    .*\n)+", README.read_text(encoding="utf-8"), re.MULTILINE)[0], namespace)
    return namespace["Tidy"]


def hands_of(agents: list[object], hands: int, seed: int) -> int:
    return int(rummy_experiments.simulate(GAME, agents, hands=hands, seed=seed, workers=1).summary["hands"][0])


def dataset_hands(seed: int, hands: int = 4_000, **options: bool) -> int:
    with tempfile.TemporaryDirectory() as out:
        return rummy_experiments.dataset(GAME, ["greedy"], hands=hands, out=out, seed=seed, workers=1, **options).hands


def speed() -> Iterator[Row]:
    """Hands a second.

    The network has two hidden layers of 256 in torch, and plays through `act_batch`. It is untrained, so `greedy` ends
    the hands. The dataset's time includes compressing and writing it. The Python bot spends most of its time in its
    own code, `arrange` and reading its view.
    """
    for what, work in (
        ("a network against `greedy`", partial(hands_of, [Network, "greedy"], 4_000)),
        ("the README's Python bot against `greedy`", partial(hands_of, [readme_bot(), "greedy"], 600)),
        ("a dataset of `greedy`", dataset_hands),
        ("the same with `compact=True`", partial(dataset_hands, hands=20_000, compact=True)),
    ):
        yield beside(what, work, simple_bot_hands, rounds=3)


def recurrent() -> Iterator[Row]:
    """A recurrent network.

    It has a GRU, and about as many weights as the plain network above. Each plays against `greedy`.
    """
    ours, plain = (partial(hands_of, [network, "greedy"], 4_000) for network in (Recurrent, Network))
    yield beside("hands", ours, plain, 3, "the plain network")


if __name__ == "__main__":
    torch.set_num_threads(1)
    run_parts(speed, recurrent)
