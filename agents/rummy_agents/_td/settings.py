"""The settings of `rummy train --algo td`, which docs/champion.md explains."""

from pydantic import BaseModel, Field

from rummy_agents._core.nn.settings import Share, Widths

WIDTHS = (160, 64)


class Tuning(BaseModel):
    self_play: Share = 0.1
    mirror: Share = 0
    compare: Share = 0
    early_care: Share = 0.6
    other_rules: Share = 0
    exploiter_rounds: int = Field(0, ge=0, le=10_000)
    widths: Widths | None = None  # None: the start's, or WIDTHS
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    trace: Share = 0.6
    temperature: float = Field(0.25, ge=0)
