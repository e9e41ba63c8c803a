"""PPO's settings, with tuned defaults."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rummy_agents._core.nn.settings import Share, Widths

MAX_ROLLOUT = 2**18


class Tuning(BaseModel):
    """Settings that Stable-Baselines3 also has keep its names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    self_play: Share = 0.0
    pool_size: int = Field(8, ge=1, le=64)
    imitation_steps: int = Field(200_000, ge=1)
    match: bool = False
    reward: Literal["score", "win", "kitty"] = "score"
    shaping: float | None = None
    trunk: Widths = (64, 64)
    scorer: Widths = (32, 32)
    num_envs: int = Field(512, ge=2, le=4096)
    n_steps: int = Field(32, ge=1, le=256)
    batch_size: int = Field(1024, ge=2)
    n_epochs: int = Field(3, ge=1, le=100)
    learning_rate: float = Field(2e-3, gt=0, le=1)
    gamma: float = Field(1.0, gt=0, le=1)
    gae_lambda: Share = 0.8
    clip_range: float = Field(0.2, gt=0)
    ent_coef: float = Field(0.01, ge=0)
    threads: int = Field(1, ge=1, le=256)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        rollout = self.num_envs * self.n_steps
        if rollout > MAX_ROLLOUT:
            raise ValueError(f"a rollout is limited to {MAX_ROLLOUT:,} steps, and num_envs × n_steps is {rollout:,}")
        if rollout % self.batch_size == 1:  # SB3 divides a batch's advantages by their standard deviation
            raise ValueError(f"a batch_size of {self.batch_size} would leave one step of {rollout:,} as a batch")
        return self
