"""The ids under which the libraries' `make` functions know each preset."""

import pettingzoo

from rummy_env._rules.presets import PRESETS
from rummy_env.envs._layout import VERSION

IDS = {f"rummy/{name}-v{VERSION}": name for name in PRESETS}


def register() -> None:
    if not hasattr(pettingzoo, "register"):  # the older releases, which some trainers need, have no `make`
        return
    for id, game in IDS.items():
        if id not in pettingzoo.aec_registry:
            pettingzoo.register("aec", id, "rummy_env:env", kwargs={"game": game})
