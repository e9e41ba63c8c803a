"""Rules and the manner of play, turned into kernel states."""

import mmap
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RulesError, quoted, unknown
from rummy_env._family.interface import Family, family_of
from rummy_env._kernel.layout import OFF
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import Rules

MELDING_MODES = ("auto", "manual")
_NO_CUTOFF = 2**31


@dataclass(frozen=True)
class Setup:
    """All that is fixed before a game is dealt. `contract` counts from 1; with None, deals go through them all."""

    rules: Rules
    match: bool = False
    melding: str = "auto"
    contract: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.match, bool | np.bool_):
            raise RulesError(f"match must be True or False, not {quoted(self.match)}")
        if self.melding not in MELDING_MODES:
            raise RulesError(unknown("melding mode", self.melding, MELDING_MODES))
        if self.contract is not None:
            if not self.rules.contracts:
                raise RulesError(f"{self.rules.name} has no contracts")
            if self.match:
                raise RulesError("a match plays every contract, so give either match or contract")
            whole_number("contract", self.contract, 1, len(self.rules.contracts))

    @cached_property
    def family(self) -> Family:
        return family_of(self.rules)

    @cached_property
    def action_count(self) -> int:
        return self.family.action_count(self.melding)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "family"}

    def states(self, count: int, seed: int) -> np.ndarray:
        """States with the rules written in, yet to be started."""
        record = self.family.state_record
        states = np.zeros(1, record) if count == 1 else np.frombuffer(_pages(count * record.itemsize), record)
        states["live_view"]["rules"] = _kernel_rules(self)
        states["seed"] = seed
        return states


def _pages(size: int) -> mmap.mmap:
    """Zeros that take memory only once written, as most of a state is room for a log. A fork gets its own copy."""
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # only Linux has huge pages, and one write would fill a whole one
        pages.madvise(mmap.MADV_NOHUGEPAGE)
    return pages


def match_hands(rules: Rules) -> int:
    """The hands in a match, if no target or pool decides it first."""
    return rules.max_hands if rules.target or rules.pool else rules.rounds


def has_kitty(rules: Rules) -> bool:
    return rules._has_kitty


@lru_cache(maxsize=256)
def _kernel_rules(setup: Setup) -> np.ndarray:
    """The kernel's record of rules, with the pack and the manner of play."""
    rules = setup.rules
    packed = setup.family.kernel_rules(rules, setup.melding)
    options = packed[0]
    options["pack_size"] = len(rules.pack)
    options["pack"][: len(rules.pack)] = [CODES[card] for card in rules.pack]
    options["hand_sizes"][: len(rules._hand_sizes)] = rules._hand_sizes
    if not has_kitty(rules) or rules.kitty_cutoff is None:
        options["kitty_cutoff"] = _NO_CUTOFF if has_kitty(rules) else OFF
    options["is_match"] = setup.match
    options["match_hands"] = match_hands(rules)
    options["first_contract"] = (setup.contract or 1) - 1
    options["contracts"] = 1 if setup.contract else len(rules.contracts) or 1
    return packed
