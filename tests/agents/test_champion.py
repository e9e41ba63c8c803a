import warnings
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import rummy_agents
import rummy_env
from rummy_agents._core.weights import SHIPPED
from rummy_agents._td.champion import LATEST, _shipped, champion_for
from rummy_agents._td.features.table import POSITION, SITUATION, feature_names
from rummy_agents._td.match_equity import race_chances
from rummy_agents._td.network import ValueNetwork
from rummy_agents._td.rule_ranges import _warn_once, any_rules, ranges_of
from rummy_experiments import simulate

FAMILIES = ["knocking", "melding", "indian"]
KNOCKABLE = "7H 8H 9H KS KD KC 2C 3C AD 2S QD"


def test_the_weights_are_small():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 10e6


@pytest.mark.parametrize("family", FAMILIES)
def test_a_familys_network_knows_the_ranges_that_training_draws_from(family):
    ranges = _shipped(LATEST, family).weights.about.recipe["rule_ranges"]
    assert ranges.items() <= ranges_of(family).items()
    rng = np.random.default_rng(0)
    drawn = [any_rules(family, rng) for _ in range(1_500)]
    assert {rules.family for rules in drawn} == {family}
    assert {rules.hand_size for rules in drawn} <= set(range(5, 16))
    for name in ranges.keys() - {"contract_melds", "contract_cards", "contract_wilds"}:
        assert len({rules.options[name] for rules in drawn if name in rules.options}) >= len(ranges[name]), name


@pytest.mark.parametrize(
    ("name", "options", "file"),
    [
        ("gin-standard", {}, "gin-standard"),
        ("gin-standard", {"target": 50}, "knocking"),
        ("gin", {}, "gin"),
        ("gin", {"players": 3}, "knocking"),
        ("indian", {}, "indian-for-2"),
        ("indian", {"players": 3}, "indian"),
        ("indian", {"first_drop": 25}, "indian"),
        ("traditional", {}, "traditional"),
        ("traditional", {"players": 4}, "traditional-for-4"),
        ("kentucky", {}, "kentucky"),
        ("knock", {}, "knock"),
        ("knock", {"players": 3}, "knocking"),
        ("kalooki-51", {}, "kalooki-51"),
        ("kalooki-40", {"rounds": 3}, "kalooki-40"),
        ("kalooki-51", {"players": 3}, "melding"),
        ("kalooki-40", {"joker_penalty": 30}, "melding"),
        ("kalooki-40-standard", {}, "melding"),
    ],
)
def test_a_specialist_plays_only_the_rules_that_it_learned(name, options, file):
    assert champion_for(rummy_env.rules(name, **options)).weights.source.endswith(f"-{file}.safetensors")


@pytest.mark.parametrize(
    ("name", "options", "version"),
    [
        ("traditional", {"players": 3}, 2),
        ("kentucky", {"players": 6, "wild_deuces": True}, 2),
        ("kalooki-51", {"opening": 0}, 2),
        ("kalooki-51", {"scoring": "penalty"}, 3),
        ("kalooki-51", {"take_discard": "deep"}, 3),
        ("rummy-500", {}, 3),
    ],
)
def test_at_a_table_version_2s_network_keeps_the_games_that_it_learned(name, options, version):
    found = champion_for(rummy_env.rules(name, **options))
    assert found.weights.source.endswith(f"-{version}-melding.safetensors")
    assert found.network.architecture.is_sound


def names_in(family):
    """Of the situation's features, and of the position's."""
    module = import_module(f"rummy_agents._games.{family}.feature_names")
    return feature_names(module.SITUATION_BLOCKS), feature_names(module.POSITION_BLOCKS)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_features_fit_their_rows_and_no_two_share_a_name(family):
    for names, room in zip(names_in(family), (SITUATION, POSITION), strict=True):
        assert len(set(names)) == len(names) <= room


@pytest.mark.parametrize(
    ("name", "options", "rival", "hands"),
    [
        ("gin-standard", {}, "expert", 1_000),
        ("gin-standard", {}, "champion:version=1", 6_000),
        ("gin", {"knock_limit": 5, "big_gin_bonus": 31}, "expert", 600),
        ("gin", {"players": 3}, "expert", 12_000),
        ("knock", {"players": 4}, "greedy", 400),
        ("traditional", {}, "planner", 600),
        ("traditional", {"players": 4}, "planner", 2_400),
        ("kalooki-51", {}, "planner", 1_200),
        ("kalooki-40", {"players": 3, "joker_penalty": 30}, "planner", 2_400),
        ("kentucky", {"players": 3}, "greedy", 360),
        ("indian", {}, "planner", 1_200),
    ],
)
def test_it_is_ahead_under_any_rules(name, options, rival, hands):
    rules = rummy_env.rules(name, **options)
    assert simulate(rules, ["champion", rival], hands=hands, players=rules.players, seed=11).difference().low > 0


def test_it_does_not_wait_in_knock_rummy_when_the_bonuses_are_high():
    """Whoever knocks first nearly always gains, so it should knock on its first turn, as `expert` does."""

    def share_knocked_at_once(agent):
        rules = rummy_env.rules("knock", knock_bonus=49, undercut_bonus=38)
        return (simulate(rules, [agent, agent], hands=1_000, seed=11).hands["turns"] == 1).mean()

    assert share_knocked_at_once("champion:knock=40") < 0.5 < 0.95 < share_knocked_at_once("champion")


def test_beyond_its_training_it_plays_and_warns_once():
    _warn_once.cache_clear()
    rules = rummy_env.rules("gin", gin_bonus=200)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for seed in range(2):
            assert len(simulate(rules, ["champion", "greedy"], hands=2, seed=seed).hands) == 2
    [message] = [str(warning.message) for warning in caught if "champion" in str(warning.message)]
    assert "gin_bonus=200 (it met 0 to 60)" in message


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"value": [224, 9, 16]}, "its tensor value.0 does not fit its architecture"),
        ({"value": [224, 8, 64]}, "do not have the inputs and outputs of a value network"),
        ({"beliefs": [100, 16, 4]}, "do not have the inputs and outputs of a value network"),
        ({"value": [224, *[8] * 16, 16]}, "its metadata is damaged: value"),
    ],
)
def test_widths_that_compiled_code_could_not_trust_are_refused(tmp_path, changes, reason):
    weights = ValueNetwork.random((96, 128), (8,), np.random.default_rng(0)).weights(rummy_env.rules("gin"), {})
    about = weights.about.model_copy(update={"architecture": weights.about.architecture | changes})
    replace(weights, about=about).save(tmp_path / "odd.safetensors")
    with pytest.raises(rummy_agents.AgentError, match=f"cannot use .*odd.safetensors: .*{reason}"):
        rummy_agents.make(tmp_path / "odd.safetensors")


def test_version_1_refuses_other_rules_and_points_to_the_latest():
    with pytest.raises(rummy_agents.AgentError, match="the latest version plays any rules"):
        rummy_agents.make("champion:version=1").bind(rummy_env.rules("gin", knock_limit=5))


@pytest.mark.parametrize("name", ["champion", "master", "champion:version=1", SHIPPED / "champion-gin.safetensors"])
@pytest.mark.parametrize(
    ("params", "knocks"),
    [
        ({"knock": 10}, True),
        ({"knock": 7}, False),
        ({"knock": 0, "early": 9}, True),
        ({"knock": 0, "early": 9, "early_limit": 7}, False),
        ({"knock_rule": lambda view, deadwood: deadwood == 8}, True),
        ({"knock_rule": lambda view, deadwood: False}, False),
    ],
)
def test_it_takes_the_knocking_parameters(name, params, knocks):
    view = rummy_env.Position("gin", KNOCKABLE, pile="JC QH TS 9C").view()
    assert (rummy_agents.make(name, **params).bind("gin").act(view).kind == "knock") == knocks


def test_it_knows_its_chance_of_winning_the_match():
    player = rummy_agents.make("champion").bind("gin-standard")
    ahead, behind = (
        rummy_env.Position("gin-standard", KNOCKABLE, pile="JC QH TS 9C", totals=totals).view()
        for totals in ((95, 20), (20, 95))
    )
    assert player.win_chances(ahead)["knock QD"] > 0.9
    assert 0 < max(player.win_chances(behind).values()) < 0.5


@pytest.mark.parametrize("totals", [(95, 85), (95, 95), (85, 60)])
def test_it_knocks_for_the_match_from_a_head_start(totals):
    view = rummy_env.Position("gin-standard", KNOCKABLE, pile="JC QH TS 9C", totals=totals).view()
    assert rummy_agents.make("champion").bind("gin-standard").act(view) == "knock QD"


def test_it_sheds_risk_when_it_leads_a_match_of_several_hands():
    """Dropping is the safe move in Indian Rummy. With five hands to play, neither lead can drop its way home."""
    rules = rummy_env.rules("indian", rounds=5)
    player = rummy_agents.make("champion").bind(rules)

    def drops(lead):
        deal = rummy_env.Deal(dealer=1)
        views = (rummy_env.Game(rules, seed=seed, deal=deal, totals=(lead, 0)).view() for seed in range(400))
        return sum(player.act(view) == "drop" for view in views)

    assert drops(120) > 1.5 * drops(-120) > 0


def test_its_values_are_the_points_that_follow_in_self_play():
    seats, rows = [rummy_agents.make("champion").bind("gin-standard", seat) for seat in range(2)], []
    for seed in range(1_200):
        game, said = rummy_env.Game("gin-standard", seed=seed), []
        while not game.is_over:
            view = game.view()
            move = seats[view.seat].act(view)
            if move.kind in ("knock", "take"):
                said.append((view.seat, move.kind, seats[view.seat].values(view)[move]))
            game.play(move)
        rows += [(seed, kind, game.outcomes[0].scores[seat] - value) for seat, kind, value in said]
    for _, errors in pd.DataFrame(rows, columns=["deal", "kind", "error"]).groupby("kind"):
        by_deal = errors.groupby("deal")["error"].sum()
        assert abs(errors["error"].mean()) < 1 + 3 * by_deal.std() * len(by_deal) ** 0.5 / len(errors)


def test_a_network_may_lay_down_a_part_and_the_record_replays(tmp_path):
    """This network is built to like having opened, and still holding a few cards that it could lay down."""
    network, names = ValueNetwork.random((SITUATION, POSITION), (1,), np.random.default_rng(0)), names_in("melding")[1]
    first, last = network.value.layers
    first[:-1], first[-1], last[0] = 0, 5, 1
    likes = {"detail.opened_after": 2, "hand.any_ready": 1, "hand.ready": -0.2, "hand.loose_value": -1}
    for name, weight in likes.items():
        first[SITUATION + names.index(name)] = weight
    network.weights(rummy_env.rules("traditional"), {}).save(tmp_path / "made.safetensors")
    table = [tmp_path / "made.safetensors", "planner"]
    game, kept = rummy_env.Game("traditional", seed=3, match=True), 0
    players = [rummy_agents.make(table[0]).bind("traditional", seat) for seat in range(2)]
    while not game.is_over:
        seat, move = game.seat, players[game.seat].act(game.view())
        game.play(move)
        assert not move.kept or set(move.kept) <= set(game.view(seat).hand)
        kept += bool(move.kept)
    assert kept
    assert game.record().replay().totals == game.totals
    result = simulate("traditional", table, hands=60, seed=3, records="all")  # played through Python
    assert simulate("traditional", table, hands=60, seed=3).hands.equals(result.hands)


@pytest.mark.parametrize("name", ["kalooki-51", "kentucky"])
def test_it_plays_whole_hands_under_manual_melding(name):
    for seed in range(3):
        game = rummy_env.Game(name, seed=seed, melding="manual")
        seats = [rummy_agents.make("champion").bind(name, seat) for seat in range(game.rules.players)]
        while not game.is_over:
            game.play(seats[game.seat].act(game.view()))
        assert game.outcomes[0].ending in ("out", "one-turn", "stock")


def test_master_differs_from_the_champion_only_by_its_search():
    def scores(agent):
        return simulate("gin", [agent, "expert"], hands=40, seed=5).hands["score_0"].tolist()

    assert scores("master:moves=1") == scores("master:trust=0") == scores("champion")
    assert scores("champion") != scores("master:worlds=0") != scores("master")


@pytest.mark.parametrize(("name", "players"), [("gin", 3), ("knock", 5), ("kentucky", 4), ("indian", 3)])
def test_master_rolls_out_in_every_family_and_repeats(name, players):
    def scores(workers):
        result = simulate(name, ["master:worlds=6", "greedy"], players=players, hands=12, seed=5, workers=workers)
        return result.hands["score_0"].tolist()

    assert scores(1) == scores(2)


def test_race_chances_are_those_of_a_tossed_coin():
    chances = race_chances(np.array([1.0, 0, 0]))  # each hand is worth one point
    assert [chances[1, 1], chances[1, 2], chances[2, 3], chances[3, 1]] == pytest.approx([1 / 2, 3 / 4, 11 / 16, 1 / 8])


@pytest.mark.parametrize("base", ["gin", "knock", "kalooki-51", "basic", "indian"])
def test_a_game_with_a_name_of_its_own_is_played_as_its_base_is(base):
    games = [rummy_env.Game(rules, seed=1) for rules in (base, rummy_env.rules("ours", base=base))]
    usual, named = (rummy_agents.make("champion").bind(game.rules, game.seat).values(game.view()) for game in games)
    assert usual == named
