"""Every rule option, and each game as a choice of them."""

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True)
class Contract:
    """The sizes of the sets and runs that open a hand, and the wild cards allowed in them."""

    sets: tuple = ()
    runs: tuple = ()
    wilds_in_all: float = inf
    wilds_in_each: float = inf
    whole_hand: bool = False  # the melds may be longer, and must use every card held
    hand_size: int | None = None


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

SEVEN_CONTRACTS = (
    Contract(sets=(3, 3)),
    Contract(sets=(3,), runs=(4,)),
    Contract(runs=(4, 4)),
    Contract(sets=(3, 3, 3), hand_size=12),
    Contract(sets=(3, 3), runs=(4,), hand_size=12),
    Contract(sets=(3,), runs=(4, 4), hand_size=12),
    Contract(runs=(4, 4, 4), hand_size=12, whole_hand=True),
)


@dataclass(frozen=True, eq=False)
class Options:
    game: str
    players: int = 2
    hand_size: int = 10
    packs: int = 1
    jokers: int = 0
    ace: str = "low"
    rediscard: bool = False
    turn_limit: int = 100
    rounds: int | None = None  # one for each contract, or else ten
    target: int | None = None
    max_hands: int = 200
    kitty_cutoff: float | None = None
    # Gin and Knock
    ranks: int = 13
    suits: int = 4
    knock_limit: float = inf
    oklahoma: bool = False
    upcard_offer: bool = False
    tie_undercuts: bool = False
    wall: int = 2
    knock_bonus: int = 0
    gin_bonus: int = 25
    big_gin_bonus: int | None = None
    undercut_bonus: int = 25
    box_bonus: int = 0
    game_bonus: int = 0
    spades_double: bool = False
    shutout_doubles: bool = False
    # The games with a table
    wild_deuces: bool = False
    upcard: bool = True
    repeat_suits: bool = False
    min_run: int = 3
    ace_value: int = 1
    low_ace_value: int | None = None
    low_value: int | None = None
    joker_penalty: int = 25
    opening: int = 0
    contracts: tuple = ()
    runs_may_touch: bool = True
    lay_off: str = "any"
    take_discard: str = "free"
    swaps: str = "never"
    swap_from_sets: bool = True
    may_i_limit: int = 0
    table_call: bool = False
    last_discard: bool = True
    scoring: str = "pay-winner"
    one_turn_bonus: int = 0
    one_turn_doubles: bool = False
    reshuffles: int = 1
    empty_stock: str = "ends"
    tie_plays_on: bool = False
    # Indian
    max_count: int = 80
    first_drop: int = 20
    middle_drop: int = 40
    pool: int | None = None

    def contract(self, number):
        """The contract, if any, of the hand with this number, from 0."""
        return self.contracts[number % len(self.contracts)] if self.contracts else None

    def cards_dealt(self, contract):
        return (contract and contract.hand_size) or self.hand_size


GIN = Options("gin", knock_limit=9, target=100)
GIN_STANDARD = replace(GIN, knock_limit=10, tie_undercuts=True, upcard_offer=True)
GIN_TINY = replace(
    GIN, ranks=4, suits=3, hand_size=3, knock_limit=5, gin_bonus=5, undercut_bonus=5, wall=1, turn_limit=2, target=25
)
KNOCK = Options("knock", knock_bonus=25, undercut_bonus=10)
TRADITIONAL = Options(
    "traditional", packs=2, ace="either", ace_value=11, one_turn_bonus=25, turn_limit=250, kitty_cutoff=80
)
KALOOKI_51 = replace(
    TRADITIONAL, game="kalooki", hand_size=13, jokers=2, opening=51, lay_off="opened", swaps="keep", kitty_cutoff=100
)
KALOOKI_40 = replace(KALOOKI_51, opening=40, take_discard="never", ace="high")
KENTUCKY = Options(
    "kentucky",
    players=4,
    hand_size=11,
    packs=2,
    jokers=4,
    upcard=False,
    ace="either",
    repeat_suits=True,
    ace_value=20,
    low_value=5,
    joker_penalty=50,
    contracts=TEN_CONTRACTS,
    lay_off="opened",
    may_i_limit=3,
    table_call=True,
    scoring="tabled",
    reshuffles=0,
)
BASIC = Options("basic", last_discard=False, one_turn_doubles=True, reshuffles=2, target=100)
RUMMY_500 = Options(
    "rummy-500",
    hand_size=13,
    jokers=2,
    ace="either",
    ace_value=15,
    low_ace_value=1,
    joker_penalty=15,
    take_discard="deep",
    last_discard=False,
    scoring="tabled",
    reshuffles=0,
    empty_stock="take-or-pass",
    target=500,
    tie_plays_on=True,
)
CONTRACT_RUMMY = Options(
    "contract-rummy",
    players=4,
    packs=2,
    jokers=3,
    ace="either",
    repeat_suits=True,
    min_run=4,
    ace_value=15,
    joker_penalty=15,
    contracts=SEVEN_CONTRACTS,
    runs_may_touch=False,
    lay_off="next-turn",
    swaps="replay",
    swap_from_sets=False,
    may_i_limit=3,
    last_discard=False,
    scoring="penalty",
)
ROMME = replace(
    KALOOKI_51,
    game="romme",
    jokers=6,
    opening=40,
    joker_penalty=20,
    swaps="replay",
    scoring="penalty",
    one_turn_bonus=0,
    one_turn_doubles=True,
)
INDIAN = Options("indian", hand_size=13, packs=2, jokers=2, ace="either", reshuffles=2)

PRESETS = {
    "gin": GIN,
    "gin-standard": GIN_STANDARD,
    "gin-oklahoma": replace(GIN_STANDARD, oklahoma=True),
    "gin-tiny": GIN_TINY,
    "knock": KNOCK,
    "knock-standard": replace(KNOCK, knock_bonus=0),
    "traditional": TRADITIONAL,
    "kalooki-51": KALOOKI_51,
    "kalooki-40": KALOOKI_40,
    "kalooki-40-standard": replace(KALOOKI_40, take_discard="to-meld"),
    "kentucky": KENTUCKY,
    "basic": BASIC,
    "rummy-500": RUMMY_500,
    "contract-rummy": CONTRACT_RUMMY,
    "romme": ROMME,
    "indian": INDIAN,
    "indian-pool": replace(INDIAN, pool=101),
}


def options(preset, **changes):
    """A preset with some options changed. The deal and the packs follow the number of players."""
    rules = PRESETS[preset]
    players = changes.get("players", rules.players)
    if rules.game in ("gin", "knock") and rules is not GIN_TINY and players > 2:
        rules = replace(rules, hand_size=7)
    if rules.game == "kentucky" and players == 6:
        rules = replace(rules, packs=3, jokers=6)
    if rules.game in ("kalooki", "romme") and changes.get("opening") == 0 and not changes.get("contracts"):
        rules = replace(rules, lay_off="any")
    if rules.game == "basic" and players > 2:
        rules = replace(rules, hand_size=7 if players <= 4 else 6)
    if rules.game == "rummy-500" and players > 2:
        rules = replace(rules, hand_size=7, packs=1 if players <= 4 else 2, jokers=2 if players <= 4 else 4)
    if rules.game == "contract-rummy":
        rules = replace(rules, jokers=players - 1)
    if changes.get("pool", 0) >= 201:
        rules = replace(rules, first_drop=25, middle_drop=50)
    return replace(rules, **changes)
