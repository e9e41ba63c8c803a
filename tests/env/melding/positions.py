"""Positions in mid-turn, set up alike in the kernel and in the reference engine."""

import random
from dataclasses import dataclass, replace

import numpy as np

import rummy_env
from rummy_env._family.multisets import multiset_of
from rummy_env._games.melding.kernel.legal import ask
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, relieve
from rummy_env._games.melding.kernel.table import make_step
from rummy_env._games.melding.reading import read_meld as typed_meld
from rummy_env._rules.cards import CODES
from tests import reference
from tests.reference.cards import RANKS, SUITS, all_cards, is_wild, minus, plus
from tests.reference.melds import melds_in, read_meld
from tests.reference.table import Turn

SMALL_CONTRACTS = [
    {"sets": (3,)},
    {"runs": (4,), "wilds": 2},
    {"sets": (3, 3), "wilds": 1},
    {"runs": (3, 3), "wilds": 1, "per_meld": True},
    {"sets": (3,), "runs": (3,), "wilds": 3},
]

VARIANTS = {
    "traditional": ("traditional", {}),
    "ace-low": ("traditional", {"ace": "low"}),
    "kalooki-51": ("kalooki-51", {}),
    "low-opening": ("kalooki-51", {"opening": 25, "take_discard": "to-meld"}),
    "cheap-jokers": ("kalooki-51", {"opening": 20, "joker_penalty": 4}),
    "ace-high": ("kalooki-40-standard", {"opening": 30}),
    "romme": ("romme", {"opening": 25}),
    "kentucky": ("kentucky", {}),
    "wild-deuces": ("kentucky", {"wild_deuces": True, "players": 6}),
}


@dataclass(frozen=True)
class Position:
    preset: str
    hand: str
    table: tuple = ()
    opened: bool = True
    owed: str | None = None
    contract: dict | None = None
    options: dict | None = None

    def game(self, melding="auto"):
        """A game whose mover has drawn, and holds the hand."""
        rules = rummy_env.rules(self.preset, **(self.options or {}))
        if self.contract:
            rules = rummy_env.rules(rules, contracts=[self.contract])
        game = rummy_env.Game(rules, seed=0, melding=melding)
        game.play("draw")
        state, view, seat = game._state[0], game._live, game.seat
        for meld in self.table:
            for step in typed_meld(rules, meld.split()).steps:
                make_step(view["rules"], view["table"], np.zeros(1, REQUIREMENT)[0], multiset_of([]), step)
        state["hands"][seat], view["sizes"][seat] = multiset_of(self.hand.split()), len(self.hand.split())
        if self.opened:
            relieve(view["requirements"][seat])
        view["requirements"][seat]["card"] = CODES.get(self.owed, -1)
        ask(state, False)
        return game

    def turn(self):
        rules = reference.options(self.preset, **(self.options or {}))
        contract = None
        if self.contract:
            limit = "wilds_in_each" if self.contract.get("per_meld") else "wilds_in_all"
            sets, runs = self.contract.get("sets", ()), self.contract.get("runs", ())
            contract = reference.Contract(sets, runs, **{limit: self.contract.get("wilds", 0)})
        table = tuple(read_meld(meld, rules) for meld in self.table)
        return Turn(rules, plus(self.hand.split()), table, self.opened, contract, (self.owed,) if self.owed else ())

    def endings(self):
        """Every turn, by exhaustive search, from which the player could discard after putting something down."""
        return [turn for _, turn in self.turn().futures() if not turn.owed]


def dense_cards(rng, rules, ranks, suits):
    """The pack's cards from a few neighbouring ranks, which may span the ace, and its wild cards; shuffled."""
    first, chosen = rng.randrange(13), rng.sample(SUITS, suits)
    band = [RANKS[(first + step) % 13] for step in range(ranks)]
    cards = [card for card in all_cards(rules) if not is_wild(card, rules) and card[0] in band and card[1] in chosen]
    wilds = [card for card in all_cards(rules) if is_wild(card, rules)]
    cards += rng.sample(wilds, min(len(wilds), 4))
    rng.shuffle(cards)
    return cards


def dense_positions(variant, count, most_cards):
    """Hands with twins and wild cards, at tables that want the same cards."""
    preset, options = VARIANTS[variant]
    rules, rng = reference.options(preset, **options), random.Random(variant)
    while count:
        cards = dense_cards(rng, rules, *rng.choice([(3, 4), (5, 3), (6, 2), (9, 1)]))
        table = []
        for _ in range(rng.randrange(4)):
            if melds := [meld for meld in melds_in(plus(cards[:8]), rules) if len(meld.cards) < 6]:
                table.append(rng.choice(melds))
                cards = list(minus(cards, *table[-1].cards))
        hand = cards[: rng.randint(2, most_cards)]
        position = Position(
            preset,
            " ".join(hand),
            tuple(" ".join(meld.words(rules)) for meld in table),
            opened=rules.game == "traditional" or len(hand) < 4 or rng.random() < 0.35,
            contract=rng.choice(SMALL_CONTRACTS) if rules.game == "kentucky" else None,
            options=options,
        )
        if rules.take_discard == "to-meld" and rng.random() < 0.5:
            position = replace(position, owed=rng.choice(hand))
        if len(hand) > 1:
            count -= 1
            yield position
