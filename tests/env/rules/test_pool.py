"""A scenario for each rule of Indian Rummy's pool game, played on both engines. Sevens are wild."""

import pytest

from tests.env.indian.test_indian_rules import ONE_RUN, VALID, declared
from tests.env.rules.scenario import dealt


def pool(*hands, **options):
    return dealt("indian-pool", list(hands), cut="7H", upcard="9H", **options)


def test_losers_add_their_count_or_drop_and_the_winner_adds_nothing():
    assert declared(pool(VALID, ONE_RUN, "").idle(2).play("drop")).scores == [0, -58, -20]


@pytest.mark.parametrize(("size", "scores"), [(101, [-40, -20, 0]), (201, [-50, -25, 0])])
def test_the_drops_follow_the_pool(size, scores):
    assert pool("", "", "", pool=size).idle().play("drop").idle().play("drop").scores == scores


@pytest.mark.parametrize(("total", "may_drop"), [(-80, True), (-81, False)])
def test_nobody_drops_out_of_the_match(total, may_drop):
    assert ("drop" in pool("", "", totals=[total, 0]).legal) == may_drop


@pytest.mark.parametrize(("total", "winners"), [(-42, []), (-43, [0])])
def test_the_last_player_under_101_wins(total, winners):
    assert declared(pool(VALID, ONE_RUN, totals=[-100, total]).idle(2)).winners == winners


def test_a_player_who_is_out_has_no_cards_and_is_skipped():
    match = declared(pool(ONE_RUN, VALID, "", totals=[-43, 0, 0]).idle(4))
    assert (match.game.view().hand_sizes, match.game.view().dealer, match.seat) == ((0, 13, 13), 1, 2)
    assert match.idle().seat == 1
    assert match.play("drop").game.hand_scores[1] == (0, -20, 0)
