"""Every rule option, and each game as a choice of them."""

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True)
class Contract:
    """The sizes of the sets and runs that open a Kentucky hand, and the wild cards allowed in them."""

    sets: tuple = ()
    runs: tuple = ()
    wilds_in_all: float = inf
    wilds_in_each: float = inf


TEN_CONTRACTS = (
    Contract(sets=(3, 3), wilds_in_all=0),
    Contract(sets=(3,), runs=(4,), wilds_in_all=0),
    Contract(runs=(4, 4), wilds_in_each=1),
    Contract(sets=(3, 3, 3), wilds_in_all=0),
    Contract(sets=(3, 3), runs=(5,), wilds_in_all=2),
    Contract(sets=(3,), runs=(7,), wilds_in_all=1),
    Contract(runs=(4, 4, 4), wilds_in_each=1),
    Contract(sets=(3,), runs=(10,), wilds_in_all=3),
    Contract(sets=(3, 3), runs=(5,), wilds_in_all=2),
    Contract(runs=(5, 5, 5), wilds_in_each=2),
)


@dataclass(frozen=True)
class Options:
    game: str
    players: int = 2
    hand_size: int = 10
    packs: int = 1
    jokers: int = 0
    ace: str = "low"
    rediscard: bool = False
    turn_limit: int = 100
    rounds: int = 10
    kitty_cutoff: float | None = None
    # Gin and Knock
    knock_limit: float = inf
    oklahoma: bool = False
    upcard_offer: bool = False
    tie_undercuts: bool = False
    wall: int = 2
    knock_bonus: int = 0
    gin_bonus: int = 25
    big_gin_bonus: int | None = None
    undercut_bonus: int = 25
    target: int = 100
    max_hands: int = 200
    box_bonus: int = 0
    game_bonus: int = 0
    # Traditional and Kalooki
    opening: int = 0
    take_discard: str = "free"
    reshuffles: int = 1
    one_turn_bonus: int = 25
    joker_penalty: int = 25
    # Kentucky
    contracts: tuple = TEN_CONTRACTS
    wild_deuces: bool = False
    may_i_limit: int = 3
    # Indian
    max_count: int = 80
    first_drop: int = 20
    middle_drop: int = 40


GIN = Options("gin", knock_limit=9)
GIN_STANDARD = replace(GIN, knock_limit=10, tie_undercuts=True, upcard_offer=True)
KNOCK = Options("knock", knock_bonus=25, undercut_bonus=10)
TRADITIONAL = Options("traditional", packs=2, ace="either", turn_limit=250, kitty_cutoff=80)
KALOOKI_51 = replace(TRADITIONAL, game="kalooki", hand_size=13, jokers=2, opening=51, kitty_cutoff=100)
KALOOKI_40 = replace(KALOOKI_51, opening=40, take_discard="never", ace="high")

PRESETS = {
    "gin": GIN,
    "gin-standard": GIN_STANDARD,
    "gin-oklahoma": replace(GIN_STANDARD, oklahoma=True),
    "knock": KNOCK,
    "knock-standard": replace(KNOCK, knock_bonus=0),
    "traditional": TRADITIONAL,
    "kalooki-51": KALOOKI_51,
    "kalooki-40": KALOOKI_40,
    "kalooki-40-standard": replace(KALOOKI_40, take_discard="to-meld"),
    "kentucky": Options("kentucky", players=4, hand_size=11, packs=2, jokers=4, ace="either"),
    "indian": Options("indian", hand_size=13, packs=2, jokers=2, ace="either", reshuffles=2),
}


def options(preset, **changes):
    """A preset with some options changed. The deal and the packs follow the number of players."""
    rules = PRESETS[preset]
    players = changes.get("players", rules.players)
    if rules.game in ("gin", "knock") and players > 2:
        rules = replace(rules, hand_size=7)
    if rules.game == "kentucky" and players == 6:
        rules = replace(rules, packs=3, jokers=6)
    return replace(rules, **changes)
