"""Training with MaskablePPO, a rollout at a time. Its state is saved as plain arrays, with no pickle."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule

from rummy_agents._core.agent import Agent
from rummy_agents._core.weights import Weights
from rummy_agents._envs.making import vec_env
from rummy_agents._envs.sb3 import RummyVecEnv
from rummy_agents._ppo.agent import NetworkAgent
from rummy_agents._ppo.imitation import Teacher
from rummy_agents._ppo.network import Architecture, network_weights
from rummy_agents._ppo.policy import CardNetwork, CardPolicy
from rummy_agents._ppo.settings import Tuning
from rummy_env._game.setup import Setup
from rummy_env._rules.options import Rules

_LAST_RATE = 0.05  # the final learning rate, as a share of the first


class PpoLearner:
    """The learning rate falls in a straight line. In self-play, its latest checkpoints are opponents."""

    def __init__(
        self, rules: Rules, tuning: Tuning, opponents: Mapping[Agent, float], teacher: Agent | None, seed: int
    ) -> None:
        self._usual_threads = torch.get_num_threads()
        self._rules, self._tuning, self._opponents = rules, tuning, opponents
        self._teacher = teacher and Teacher(teacher)
        self._past: list[Mapping[str, np.ndarray]] = []
        self._steps = 0
        self._architecture = Architecture(
            kind="cards",
            features=True,
            actions=Setup(rules).action_count,
            activation="relu",
            trunk=tuning.trunk,
            scorer=tuning.scorer,
        )
        scale = rules.spec.usual_score if tuning.reward == "score" else 1.0
        self._shaping = scale / rules.spec.usual_score if tuning.shaping is None else tuning.shaping
        self.model = MaskablePPO(
            CardPolicy,
            self._env(opponents, seed),
            **tuning.model_dump(include={"n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "clip_range"}),
            ent_coef=tuning.ent_coef,
            vf_coef=0.5 / scale**2,
            stats_window_size=1,
            policy_kwargs={"network": (rules, self._architecture, scale)},
            seed=seed % 2**32,
            device="cpu",
        )
        self.model.set_logger(Logger(None, []))

    def _env(self, opponents: Mapping[Agent, float], seed: int) -> RummyVecEnv:
        options = self._tuning.model_dump(include={"num_envs", "match", "reward", "gamma"})
        return vec_env(self._rules, opponents, seed=seed, features=True, shaping=self._shaping, **options)

    @property
    def _network(self) -> CardNetwork:
        network = self.model.policy.get_submodule("mlp_extractor")
        assert isinstance(network, CardNetwork)
        return network

    def begin(self, seed: int) -> None:
        """Make new environments. In self-play, the current network joins the pool of opponents."""
        share, total = self._tuning.self_play, sum(self._opponents.values())
        pool = {agent: (1 - share) * weight / total for agent, weight in self._opponents.items()}
        if share:
            self._past = [*self._past, self._network.actor_tensors()][-self._tuning.pool_size :]
            for tensors in self._past:
                weights = network_weights(self._rules, self._architecture, tensors, {})
                pool[NetworkAgent(weights, temperature=1)] = share / len(self._past)
        self.close()
        torch.set_num_threads(self._tuning.threads)
        self._tables = self._env(pool, seed)
        self.model.set_env(self._tables)
        self.model.set_random_seed(seed % 2**32)

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        model, tuning = self.model, self._tuning
        model.lr_schedule = ConstantSchedule(tuning.learning_rate * (1 - (1 - _LAST_RATE) * progress))
        steps = tuning.n_steps * tuning.num_envs
        if self._teacher and self._steps < tuning.imitation_steps:
            scalars = self._teacher.teach(model, self._tables)
        else:
            model.learn(steps, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
            scalars = {name: float(value) for name, value in model.logger.name_to_value.items()}
        self._steps += steps
        return steps, scalars

    def weights(self, recipe: dict[str, Any]) -> Weights:
        return network_weights(self._rules, self._architecture, self._network.actor_tensors(), recipe)

    def state(self) -> dict[str, np.ndarray]:
        state = {f"network/{name}": tensor.numpy() for name, tensor in self._network.state_dict().items()}
        for number, moments in self.model.policy.optimizer.state_dict()["state"].items():
            state |= {f"adam/{number}/{name}": tensor.numpy() for name, tensor in moments.items()}
        for number, tensors in enumerate(self._past):
            state |= {f"past/{number}/{name}": tensor for name, tensor in tensors.items()}
        return state | {"steps": np.array(self._steps)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        def under(prefix: str) -> dict[str, np.ndarray]:
            return {name.removeprefix(prefix): array for name, array in state.items() if name.startswith(prefix)}

        def tensors(prefix: str) -> dict[str, torch.Tensor]:
            return {name: torch.tensor(array) for name, array in under(prefix).items()}

        optimizer = self.model.policy.optimizer
        self._network.load_state_dict(tensors("network/"))
        moments = {number: tensors(f"adam/{number}/") for number, _ in enumerate(self._network.parameters())}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        self._past = [past for number in range(self._tuning.pool_size) if (past := under(f"past/{number}/"))]
        self._steps = state["steps"].item()

    def close(self) -> None:
        torch.set_num_threads(self._usual_threads)
        if self._teacher:
            self._teacher.close()
        if self.model.env:
            self.model.env.close()
