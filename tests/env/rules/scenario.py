"""Hands with chosen cards, for scenario tests. Every move is checked on both engines."""

import random

import rummy_env
from tests import reference
from tests.env.rules.lockstep import Lockstep
from tests.reference.cards import all_cards, minus


class Scenario(Lockstep):
    def idle(self, turns=1):
        """Play turns that change no hand: pass when asked, draw from the stock, and discard the card drawn."""
        for _ in range(turns):
            while "draw" not in self.legal:
                self.play("pass")
            self.play("draw").play(f"discard {self.drawn}")
        return self

    @property
    def seat(self):
        return self.game.seat

    @property
    def legal(self):
        return set(self.legal_actions)

    @property
    def drawn(self):
        return self.game.view().drawn

    @property
    def table(self):
        return [" ".join(meld) for meld in self.game.view(0).table]

    @property
    def ending(self):
        return self.game.outcomes[0].ending if self.game.is_over else None

    @property
    def scores(self):
        return list(self.game.outcomes[0].scores)

    @property
    def winners(self):
        return list(self.game.winners)

    @property
    def kitty(self):
        return list(self.game.outcomes[0].kitty)


def dealt(
    preset, hands, *, upcard="", stock="", cut="", dealer=None, contract=None, match=False, totals=None, **options
):
    """A hand in which seat 0 starts, unless a dealer is named. Short hands are filled up with other cards."""
    options["players"] = len(hands)
    if upcard is False:  # the rule option, and not a card
        options["upcard"], upcard = False, ""
    rules = reference.options(preset, **options)
    spare = list(minus(all_cards(rules), *" ".join([*hands, upcard, stock, cut]).split()))
    random.Random(0).shuffle(spare)
    size = rules.cards_dealt(rules.contract((contract or 1) - 1))
    hands = [hand.split() + [spare.pop() for _ in range(size - len(hand.split()))] for hand in hands]
    deal = rummy_env.Deal(len(hands) - 1 if dealer is None else dealer, hands, upcard or None, stock, cut or None)
    return Scenario(preset, deal=deal, contract=contract, match=match, totals=totals, **options)


def knocked(preset, hands, knocker=0, **options):
    """The hand after the knocker starts, draws, and knocks with the card drawn."""
    hand = dealt(preset, hands, dealer=(knocker - 1) % len(hands), **options).play("draw")
    return hand.play(f"knock {hand.drawn}")


def cards_in(melds):
    """The cards that make melds such as "7H 8H JK=9H / KS KD KC"."""
    return " ".join(word[:2] for word in melds.split() if word != "/")
