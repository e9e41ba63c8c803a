"""PPO's settings, with tuned defaults."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
Widths = Annotated[tuple[Annotated[int, Field(ge=1, le=2048)], ...], Field(min_length=1, max_length=6)]


class Tuning(BaseModel):
    """Where Stable-Baselines3 has a name for a setting, it is that."""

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
