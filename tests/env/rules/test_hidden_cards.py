"""A seat learns nothing that it should not, forgets nothing that it should know, and no card is made or lost."""

import pickle
import random
from collections import Counter

import pytest
from scipy.stats import chisquare

import rummy_env
from tests import reference
from tests.env.rules.lockstep import kernel_options
from tests.env.rules.mixes import random_mix
from tests.env.rules.players import meld_heavy_deal, sensibly
from tests.env.rules.scenario import dealt

MIXES = 30

every_preset = pytest.mark.parametrize("preset", reference.PRESETS)


def positions(preset, hands, moves, every, mid_turn=True):
    """Games in progress, at three and four seats if the pack allows, from ordinary and from meld-heavy deals."""
    rng, is_tiny = random.Random(preset), preset == "gin-tiny"
    for seed in range(hands * (5 if is_tiny else 1)):
        players = 2 if is_tiny else 3 + seed // 2 % 2
        deal = meld_heavy_deal(reference.options(preset, players=players), rng) if seed % 2 else None
        game = rummy_env.Game(preset, players=players, seed=seed, deal=deal)
        for move in range(moves):
            if game.is_over:
                break
            if move % every == seed % every and (mid_turn or game.view().phase != "discard"):
                yield game
            game.play(sensibly(game.view(), rng))


def views(game):
    return [game.view(seat) for seat in range(game.rules.players)]


def stock_of(game):
    """The cards that are nowhere else. No card may be in play more often than the pack has it."""
    view = game.view(0)
    rest = Counter(game.rules.pack)
    rest.subtract(card for seen in views(game) for card in seen.hand)
    rest.subtract([*view.discard_pile, *(word[:2] for meld in view.table for word in meld)])
    rest.subtract(view.details.get("cut", "").split())
    assert min(rest.values()) >= 0
    assert rest.total() == view.stock_size
    return +rest


def replayed(game, deal):
    """The same moves on another deal: the game after each."""
    other = rummy_env.Game(game.rules, seed=game.seed, deal=deal)
    yield other
    for event in game.view(0).history:
        other.play(str(event.action))
        yield other


def with_unseen_cards_shuffled(game, seat, rng):
    """The game's deal, with all the cards that the seat has not met moved about."""
    deal, view = game.record().hands[0].deal, game.view(seat)
    seen = {deal.upcard, *view.hand, *(word[:2] for event in view.history for word in event.action.split())}
    piles = [pile.split() for pile in (*deal.hands, deal.stock)]
    unseen = [card for pile in piles for card in pile if card not in seen]
    rng.shuffle(unseen)
    *hands, stock = [[card if card in seen else unseen.pop() for card in pile] for pile in piles]
    return rummy_env.Deal(deal.dealer, hands, deal.upcard, stock, deal.cut)


def hides_the_unseen_cards(game, rng):
    """Check that a seat cannot tell the game from one with other hidden cards, and return whether any were other."""
    seat = rng.randrange(game.rules.players)
    true = rummy_env.Deal(**vars(game.record().hands[0].deal))
    changed = with_unseen_cards_shuffled(game, seat, rng)
    for one, other in zip(replayed(game, true), replayed(game, changed), strict=True):
        assert one.seat == other.seat
        assert one.view(seat) == other.view(seat)
    assert pickle.dumps(one.view(seat)) == pickle.dumps(other.view(seat))  # all that a compiled agent can read
    assert views(one.view(seat).sample(5)) == views(other.view(seat).sample(5))
    return views(one) != views(other)


@every_preset
def test_unseen_cards_change_neither_a_view_nor_who_is_asked(preset):
    rng = random.Random(0)
    # In mid-turn, having taken a card that must be melded says something about the cards not yet shown.
    mid_turn = reference.PRESETS[preset].take_discard not in ("to-meld", "deep")
    games = positions(preset, hands=6, moves=50, every=9, mid_turn=mid_turn)
    assert sum(hides_the_unseen_cards(game, rng) for game in games) >= 5


def test_the_same_under_random_mixes_of_options():
    rng, worlds = random.Random(0), 0
    for seed in range(MIXES):
        preset, options = random_mix(rng)
        game = rummy_env.Game(rummy_env.rules(preset, **kernel_options(options)), seed=seed)
        for move in range(60):
            if game.is_over:
                break
            view = game.view(rng.randrange(game.rules.players))
            if move % 15 == seed % 15 and view.phase != "discard":
                worlds += hides_the_unseen_cards(game, rng)
            if move % 4 == seed % 4:
                sample = view.sample(move)
                assert sample.view(view.seat) == view and sample.legal_actions()
                stock_of(sample)
            game.play(sensibly(game.view(), rng))
    assert worlds >= MIXES


@every_preset
def test_cards_are_conserved_to_the_end(preset):
    for game in positions(preset, hands=4, moves=2000, every=1):
        stock_of(game)


@every_preset
def test_a_sample_fits_all_that_is_public_and_is_not_the_truth(preset):
    rng = random.Random(0)
    lucky = []
    for game in positions(preset, hands=6, moves=400, every=7):
        view = rng.choice(views(game))
        sample = view.sample(rng.getrandbits(32))
        assert sample.view(view.seat) == view
        for guess, known, size in zip(views(sample), view.known, view.hand_sizes, strict=True):
            assert len(guess.hand) == size
            assert Counter(guess.hand) >= Counter(known)
        stock_of(sample)
        lucky.append(views(sample) == views(game))
    assert len(lucky) >= 5
    assert sum(lucky) <= len(lucky) / 4  # late in a hand, few cards may be left to guess


@every_preset
def test_a_sample_can_be_played_to_the_end(preset):
    rng = random.Random(0)
    for game in positions(preset, hands=2, moves=30, every=10):
        sample = game.view((game.seat + 1) % game.rules.players).sample(1)
        while not sample.is_over:
            sample.play(sensibly(sample.view(), rng))
        stock_of(sample)


@pytest.mark.parametrize("preset", ["traditional", "kalooki-51", "indian"])
def test_after_a_reshuffle_a_sample_knows_what_the_stock_was_made_of(preset):
    game = rummy_env.Game(preset, players=4, seed=3)
    while not game.record().hands[0].reshuffled:
        game.play("draw")
        game.play(f"discard {game.view().drawn}")
    for seed in range(10):
        assert stock_of(game.view(0).sample(seed)) == stock_of(game)

    game.play("draw")
    seat, stock = game.seat, stock_of(game) + Counter([game.view().drawn])
    watching = game.view((seat + 1) % 4)
    guesses = [stock_of(watching.sample(seed)) for seed in range(10)]
    assert all(guess < stock for guess in guesses)
    assert any(guess != stock_of(game) for guess in guesses)


def test_a_sampled_player_who_took_a_card_to_meld_can_meld_it():
    hand = dealt("kalooki-40-standard", ["KC KD KH", ""], upcard="KS").play("take")
    for seed in range(20):
        sample = hand.game.view(1).sample(seed)
        sample.play("lay-down")
        assert any("KS" in meld for meld in sample.view(0).table)


@pytest.mark.parametrize("preset", ["gin", "kalooki-51", "kentucky"])
def test_a_sample_is_even_over_the_unseen_cards(preset):
    game = rummy_env.Game(preset, seed=1)
    view = game.view(0)
    unseen = Counter(game.rules.pack) - Counter(view.hand + view.discard_pile)
    guessed = Counter(card for seed in range(2000) for card in view.sample(seed).view(1).hand)
    assert guessed.keys() == unseen.keys()
    expected = [guessed.total() * copies / unseen.total() for copies in unseen.values()]
    assert chisquare([guessed[card] for card in unseen], expected).pvalue > 0.001
