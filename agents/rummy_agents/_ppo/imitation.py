"""A warm start: an agent plays the learner's seat, the actor learns its moves, and the critic what they earn."""

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.seating import blaming, illegal_move
from rummy_agents._envs.sb3 import RummyVecEnv
from rummy_env._game.view import View
from rummy_env._rules.actions import Action


def _action_id(view: View, move: object) -> int:
    """The id of a move. Any play to the table counts as `lay-down`, the only one that the learner has."""
    if isinstance(move, str):
        action = move if isinstance(move, Action) else Action(move)
        text = "lay-down" if action.kind in ("lay-down", "meld", "layoff", "swap") else action
        move = action.id if action.id is not None else next((it.id for it in view.legal_actions() if it == text), move)
    if not isinstance(move, int | np.integer) or move not in view._record["legal"][: view._record["legal_count"]]:
        raise illegal_move(move, "that is not one of the learner's moves", view)
    return int(move)


class Teacher:
    """An agent, with a player of its own at each table."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._players: dict[int, Player] = {}

    def _move(self, row: int, view: View) -> int:
        if row not in self._players:
            self._players[row] = self._agent._seat(view.rules, view.seat, int(torch.randint(2**62, ())))
        return _action_id(view, "pass" if view.mover is None else self._players[row].act(view))

    def _demonstrate(self, model: MaskablePPO, env: RummyVecEnv) -> None:
        """Fill the model's rollout buffer."""
        buffer, policy = model.rollout_buffer, model.policy
        if model._last_obs is None:
            model._last_obs, model._last_episode_starts = env.reset(), np.ones(env.num_envs, np.bool_)
        buffer.reset()
        for _ in range(model.n_steps):
            seen, starts, masks = np.asarray(model._last_obs), model._last_episode_starts, env.action_masks()
            views = enumerate(env.env_method("view"))
            actions = np.array([blaming(self._agent, view.seat, self._move, row, view) for row, view in views])
            values = policy.predict_values(torch.from_numpy(seen))
            after, rewards, dones, _ = env.step(actions)
            model._last_obs, model._last_episode_starts = np.asarray(after), dones
            buffer.add(seen, actions, rewards, starts, values, torch.zeros(env.num_envs), action_masks=masks)
            for row in np.flatnonzero(dones).tolist():
                self._players.pop(row).close()
        buffer.compute_returns_and_advantage(policy.predict_values(torch.as_tensor(model._last_obs)), dones)

    def teach(self, model: MaskablePPO, env: RummyVecEnv) -> dict[str, float]:
        """Learn from one rollout of the agent's play."""
        policy, chances = model.policy, []
        with torch.no_grad():
            self._demonstrate(model, env)
        model._update_learning_rate(policy.optimizer)
        for _ in range(model.n_epochs):
            for batch in model.rollout_buffer.get(model.batch_size):
                actions = batch.actions.long().flatten()
                values, log_chances, _ = policy.evaluate_actions(batch.observations, actions, batch.action_masks)
                policy.optimizer.zero_grad()
                (model.vf_coef * (values.flatten() - batch.returns).square() - log_chances).mean().backward()
                policy.optimizer.step()
                chances.append(log_chances.detach().exp().mean().item())
        return {"imitation/agreement": float(np.mean(chances))}

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()
