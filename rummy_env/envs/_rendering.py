"""The render modes that every environment offers."""

from typing import Any

import numpy as np

from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.game import Game
from rummy_env._game.view import View

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise RummyError(unknown("render mode", mode, METADATA["render_modes"]))
    return mode


def rendered(shown: Game | View, mode: str | None) -> Any:
    if mode == "rgb_array":
        return np.array(shown._image())
    if mode == "human":
        print(shown, end="\n\n")
    return str(shown) if mode == "ansi" else None
