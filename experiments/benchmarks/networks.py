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
README = Path(__file__).parents[2] / "README.md"


class Network:
    """Two hidden layers of 256, with the weights that they start with."""

    def __init__(self) -> None:
        torch.manual_seed(0)
        torch.set_num_threads(1)
        size, actions = rummy_env.observation_layout(GAME).size, rummy_env.BatchEnv(GAME, 1).single_action_space.n
        hidden = torch.nn.Linear(size, 256), torch.nn.ReLU(), torch.nn.Linear(256, 256), torch.nn.ReLU()
        self.network = torch.nn.Sequential(*hidden, torch.nn.Linear(256, actions))

    @torch.no_grad()
    def act_batch(self, observations, masks):
        logits = self.network(torch.from_numpy(observations))
        return logits.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(dim=1).numpy()


def readme_bot() -> type:
    namespace: dict[str, type] = {"rummy_env": rummy_env}
    exec(re.search(r"^class Tidy:\n(    .*\n)+", README.read_text(encoding="utf-8"), re.MULTILINE)[0], namespace)
    return namespace["Tidy"]


def hands_of(agents: list[object], hands: int, seed: int) -> int:
    return int(rummy_experiments.simulate(GAME, agents, hands=hands, seed=seed, workers=1).summary["hands"][0])


def dataset_hands(seed: int, hands: int = 4_000) -> int:
    with tempfile.TemporaryDirectory() as out:
        return rummy_experiments.dataset(GAME, ["greedy"], hands=hands, out=out, seed=seed, workers=1).hands


def speed() -> Iterator[Row]:
    """Hands a second.

    The network has two hidden layers of 256 in torch, and plays through `act_batch`. It is untrained, so `greedy` ends
    the hands. The dataset's time includes compressing and writing it.
    """
    for what, work in (
        ("a network against `greedy`", partial(hands_of, [Network, "greedy"], 4_000)),
        ("the README's Python bot against `greedy`", partial(hands_of, [readme_bot(), "greedy"], 600)),
        ("a dataset of `greedy`", dataset_hands),
    ):
        yield beside(what, work, simple_bot_hands, rounds=3)


if __name__ == "__main__":
    run_parts(speed)
