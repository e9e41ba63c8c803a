"""The showdown, explained line by line."""

import re
from collections import Counter

import pytest

import rummy_agents
from rummy_env import Deal, Game, rules
from rummy_experiments._family.narration import Names
from rummy_experiments._play.score_explanation import explain_score, score_sheet
from rummy_experiments._play.session import Session
from rummy_experiments._web.payloads import scene


def knocked(played, hands, **options):
    game = Game(played, deal=Deal(dealer=len(hands) - 1, hands=hands, stock="6D"), seed=1, **options)
    game.play("draw")
    game.play("knock 6D")
    return explain_score(game, Names(["person", "Ann", "Ben"][: len(hands)]))


def test_an_undercut_by_lay_offs_that_wins_the_match():
    hands = ["AS 2S 3S 7C 7D 7H JD QD KD 8C", "4S 5S 2H 3H 4H TC JC QC AD 2C"]
    told = knocked(rules("gin", target=30, game_bonus=100), hands, match=True)
    assert told.headline == "You knock and are undercut."
    assert [seat.lines for seat in told.seats] == [
        ["Deadwood: 8.", "You pay 8 − 3 + 25 undercut bonus = 30."],
        ["Ann lays off 4S 5S.", "Deadwood: 1 + 2 = 3.", "Ann collects 30."],
    ]
    assert told.closing == ["Totals, with the box and game bonuses — You: 0; Ann: 130.", "Ann wins the match."]


def test_joint_winners_and_a_stake():
    hands = ["JC QC KC JD QD KD 4C", "JH QH KH JS QS KS AC", "7C 8C 9C 7D 8D 9D AH"]
    told = knocked(rules("knock", players=3, stake=0.5), hands)
    assert [seat.lines[-1] for seat in told.seats] == [
        "You pay 4 − 1 + 10 undercut bonus = 13.",
        "Ann collects 6.5, an even share.",
        "Ben collects 6.5, an even share.",
    ]
    assert told.closing == ["Money, at 0.5 a point — You: −6.5; Ann: 3.25; Ben: 3.25."]


def test_a_spade_and_a_shutout_each_double_their_own_part():
    played = rules("gin", spades_double=True, shutout_doubles=True, game_bonus=100, box_bonus=20, target=10)
    hands = ["AS 2S 3S 7C 7D 7H JD QD KD 4C", "5S 6S 2H 3H 4H TC JC QC AD 2C"]
    game = Game(played, deal=Deal(dealer=1, hands=hands, upcard="KS", stock="6D"), seed=1, match=True)
    game.play("draw")
    game.play("knock 6D")
    assert explain_score(game, Names(["person", "Ann"])).seats[1].lines[-1] == "Ann pays 2 × (14 − 4) = 20."
    rows = [("1", [20, 0]), ("Box bonus", [20, 0]), ("Game bonus", [100, 0]), ("Shutout", [100, 0])]
    assert (score_sheet(game), game.totals) == (rows, (240, 0))


def test_what_was_tabled_is_added_up():
    deal = Deal(dealer=1, hands=["AH 2H 3H JK KS KD", "5C 7D 9S JC QH 8S"], upcard="9D", stock="4H")
    game = Game(rules("rummy-500", hand_size=6, target=1), deal=deal, totals=(-40, 0), match=True, seed=1)
    for move in ("draw", "meld AH 2H 3H", "meld KS KD JK", "layoff 4H 0"):
        game.play(move)
    told = explain_score(game, Names(["person", "Ann"]))
    assert told.seats[0].lines[1:] == [
        "On the table: 6 + 35 melded + 4 laid off = 45.",
        "You score 45 on the table − 0 in hand = 45.",
    ]
    assert told.closing == ["Totals — You: 5; Ann: −49.", "You win the match."]


def test_a_pool_says_who_is_out_and_deals_them_no_cards():
    deal = Deal(dealer=2, hands=["AS 2S 3S 4S 7C 8C 9C JD QD KD 5H 5D 5C", None, None], cut="TH", stock="6D")
    game = Game(rules("indian-pool", players=3), deal=deal, totals=(0, -100, 0), match=True, seed=1)
    session = Session(game, [rummy_agents.make("greedy")])
    session.play("draw")
    session.play("declare 6D")
    assert explain_score(game, session.names).closing[1:] == ["greedy 1 is out of the match."]
    session.deal_next()
    out = scene(game, 1, session.names)["seats"][1]
    assert (out["is_out"], out["notes"][-1], out["hand"]["unmelded"]) == (True, "out of the match", ())
    while not game.is_over:
        session.let_agent_move() if session.agent_to_move else session.play("drop")
    told = explain_score(game, session.names).seats
    assert [(seat.absence, seat.lines) for seat in told[:2]] == [
        ("dropped out", ["You lose 20 for a first drop."]),
        ("out of the match", []),
    ]


def worked_out(text):
    """The value of a sum, with its words left out."""
    return eval(re.sub(r"[a-z-]| ", "", text).translate(str.maketrans("−×", "-*")))


@pytest.mark.parametrize(
    ("played", "agent", "endings"),
    [
        (rules("gin", players=3, gin_bonus=17, undercut_bonus=13), "greedy", ["knock", "gin", "undercut"]),
        (rules("gin"), "random", ["void"]),
        (rules("knock", players=4, knock_bonus=19, undercut_bonus=13), "greedy:knock=40", ["knock", "undercut"]),
        (rules("kalooki-51", players=3, one_turn_bonus=11), "greedy", ["out"]),
        (rules("traditional", hand_size=3, one_turn_bonus=11), "greedy", ["one-turn"]),
        (rules("traditional", players=6, reshuffles=0, hand_size=15, one_turn_bonus=11), "greedy", ["stock"]),
        (rules("kentucky", players=3), "greedy", ["out"]),
        (rules("kentucky", turn_limit=1), "greedy", ["truncated"]),
        (rules("gin", spades_double=True), "greedy", ["knock", "gin", "undercut"]),
        (rules("basic", hand_size=3, one_turn_bonus=11), "greedy", ["one-turn"]),
        (rules("rummy-500", players=3, swaps="keep"), "greedy", ["out"]),
        (rules("rummy-500", hand_size=3, one_turn_doubles=True, one_turn_bonus=11), "greedy", ["one-turn"]),
        (rules("romme", hand_size=3, opening=0, one_turn_bonus=11), "greedy", ["one-turn"]),
        (rules("contract-rummy", players=3), "greedy", ["out"]),
        (rules("indian-pool", players=3), "greedy", ["declare"]),
    ],
    ids=repr,
)
def test_every_sum_is_right_and_ends_in_the_score(played, agent, endings):
    seen = Counter()
    for seed in range(60 if played.family == "knocking" and agent != "random" else 6):
        game, player = Game(played, seed=seed), rummy_agents.make(agent).bind(played, seed=seed)
        while not game.is_over:
            game.play(player.act(game.view()))
        outcome, told = game.outcomes[0], explain_score(game, Names("wxyzuv"[: played.players]))
        seen[outcome.ending] += 1
        for lines, score in zip((seat.lines for seat in told.seats), outcome.scores, strict=True):
            text = " ".join(lines)
            for left, right in re.findall(r"(\d[^.:=]*) = (−?\d+)", text):
                assert worked_out(left) == worked_out(right), text
            for bonus, kind in re.findall(r"(\d+) ([a-z-]+) bonus", text):
                assert int(bonus) == getattr(played, f"{kind.replace('-', '_')}_bonus")
            last = worked_out(re.findall(r"−?\d+(?:\.\d+)?", text.replace("nothing", "0") or "0")[-1])
            assert (-last if re.search(" (pays|loses) ", text) else last) == pytest.approx(score, abs=0.005), text
    assert set(endings) <= set(seen)
