"""A finished kernel state, turned into an outcome."""

import numpy as np

from rummy_env._family.interface import family_of
from rummy_env._game.setup import has_kitty
from rummy_env._kernel.layout import ENDINGS, NOBODY
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome
from rummy_env._rules.presets import GAMES

# The name of each ending code: the kernel's shared ones, then the families' own in the order of the registry.
ALL_ENDINGS = tuple(dict.fromkeys((*ENDINGS, *(name for spec in GAMES.values() for name in spec.endings))))


def endings_up_to(code: int) -> tuple[str, ...]:
    """The names of the shared codes, and of any others up to this one."""
    return ALL_ENDINGS[: max(len(ENDINGS), code + 1)]


def ending_names(rules: Rules) -> tuple[str, ...]:
    """The names, by code, under which a game's results count its hands."""
    return endings_up_to(max(map(ALL_ENDINGS.index, rules.spec.endings)))


def outcome_of(rules: Rules, state: np.ndarray) -> Outcome:
    """The outcome of the finished hand in a one-element state array."""
    view = state[0]["live_view"]
    scores = tuple(view["scores"][: rules.players].tolist())
    return Outcome(
        ending=ALL_ENDINGS[view["ending"]],
        scores=scores,
        money=tuple(score * rules.stake for score in scores),
        winners=tuple(np.flatnonzero(view["wins"]).tolist()),
        kitty=tuple(view["kitty"][: rules.players].tolist()) if has_kitty(rules) else None,
        knocker=None if view["knocker"] == NOBODY else int(view["knocker"]),
        hands=family_of(rules).final_hands(rules, state),
    )
