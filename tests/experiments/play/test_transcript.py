"""Typed games, and records with hidden cards. A hand with every card known is the reference for its own transcript."""

import json
from collections import Counter

import pytest

import rummy_env
from rummy_env import Record, RecordError
from rummy_env._game.replay import begin, steps
from rummy_experiments import simulate
from rummy_experiments._play.transcript import read_transcript

GAME = """\
game: gin-standard
totals: 85 60
hand: 7H 8H 9H KS KD 2C 3C AD 2S QD
upcard: 5D
me: pass
Ann: take, discard 9C
me: draw KC, discard 2C
Ann: draw, discard 4H
me: draw 2D, discard QD
Ann: draw, knock
Ann: shows 5D 5S 5H TC JC QC 8S 9S TS 4D
"""
NAMES = ("me", "Ann", "Ben", "Cy")


def read(text):
    return read_transcript(text, "game.txt")


def typed(hand, *, shows=True):
    """The lines that seat 0 would write. It leaves out the passes, and others' draws."""
    game, lines = begin(hand), []
    lines += [f"dealer: {NAMES[hand.deal.dealer]}", f"hand: {hand.deal.hands[0]}"]
    lines += [f"{fact}: {card}" for fact in ("upcard", "cut") if (card := getattr(hand.deal, fact))]
    lines += [f"contract: {hand.contract}"] * bool(hand.contract)
    views = [(game.seat, game.view(0)) for _ in steps(game, hand)]
    for number, ((seat, before), (_, after), action) in enumerate(zip(views, views[1:], hand.actions, strict=False)):
        got = Counter(after.hand) - Counter(before.hand)
        if action == "allow" and got:
            lines.append(f"me: draw {next(iter(got - Counter(before.discard_pile[-1:])))}")
        elif action != "pass" or number + 1 == len(hand.actions):
            lines.append(f"{NAMES[seat]}: {action} {' '.join(got) * (action == 'draw')}")
    showing = range(1, game.rules.players) if shows and game.is_over else ()
    held = {seat: game.view(seat).hand for seat in showing if not game.outcomes[0].hands[seat].dropped}
    return lines + [f"{NAMES[seat]}: shows {' '.join(cards)}" for seat, cards in held.items() if cards]


def seen(hand):
    game = begin(hand)
    return [game.view(0) for _ in steps(game, hand)]


@pytest.mark.parametrize("name", rummy_env.games())
def test_a_transcript_gives_its_writer_the_views_and_the_score_of_the_real_hand(name):
    rules = rummy_env.rules(name)
    about = [f"game: {name}", f"players: {', '.join(NAMES[: rules.players])}"]
    for agents in (["greedy"], ["random", "greedy"]):  # random play goes on until the stock is reshuffled
        result = simulate(rummy_env.rules(name, turn_limit=45), agents * (2 // len(agents)), hands=2, seed=5, workers=1)
        [real] = result.record(0).hands
        record = read("\n".join([*about, "rules: turn_limit=45", *typed(real)]))
        [hand] = Record.parse(str(record)).hands
        assert (hand.actions, hand.scores) == (real.actions, real.scores)
        assert seen(hand) == seen(real)
        assert {*" ".join(hand.deal.hands[1:]).split()} == {"??"}


def test_nothing_that_was_not_seen_comes_to_light(rummy, tmp_path):
    (path := tmp_path / "game.txt").write_text(GAME.partition("Ann: shows")[0])
    [hand] = (record := read(path.read_text())).hands
    assert (hand.actions[-1], hand.scores, record.replay().is_over) == ("knock ??", None, False)
    assert hand.deal.stock.startswith("KC ?? 2D ?? ??")
    assert {word for word in rummy("replay", path).replace("[", " ").replace("]", " ").split() if len(word) == 2} & {
        *record.replay().view(1).hand
    } <= {"5D"}
    assert "cards are hidden" in rummy.refusal("advise", path, "--move", 1)
    assert "cards are hidden" in rummy.refusal("review", path, "--seat", 1)


def test_a_knock_face_down_is_scored_from_the_cards_shown_and_the_match_goes_on():
    first, second = read(f"{GAME}\nhand: AS 2S 3S 4S 5S 6S 7S 8S 9S KD\nupcard: 2D\nme: draw TS\n").hands
    mine, hers = "7H 8H 9H KS KD KC 3C AD 2S 2D", "5D 5S 5H TC JC QC 8S 9S TS 4D"
    assert first.scores == rummy_env.showdown("gin-standard", [mine, hers], knocker=1).scores == (-4, 4)
    assert (second.match.hand, second.match.totals, second.actions) == (1, (85, 64), ("pass", "pass", "draw"))


@pytest.mark.parametrize("said", ["gin", "knocks with gin", "knock"])
def test_gin_is_a_knock_by_another_name(said):
    [hand] = read(GAME.replace("TS 4D", "TS JS").replace("knock", said)).hands
    assert hand.scores == (-33, 33)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GAME.replace("\n", " \r\n\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("TC", "10♣").replace("7H 8H 9H", "[7h, 8h, 9h]").replace("game:", "GAME").replace("KC", "k♣️"),
        GAME.replace("85 60", "Ann 60, me 85").replace("take, discard 9C", "take 5D 9C").replace("discard ", ""),
        GAME.replace("85 60", "85-60").replace("me: pass\n", "dealer: Ann # I passed\n").replace("hand:", "Hand 1:"),
        GAME.replace("me: draw KC, discard", "3. I drew KC and threw").replace("Ann: draw, discard 4H", "ann d 4h"),
        GAME.replace("Ann: take,", "Ann draws from the discard pile\nAnn").replace(
            "Ann: draw, knock\nAnn:", "Ann takes from the stock, then knocks.\nme: lay off 6D\nAnn"
        ),
    ],
)
def test_it_is_read_as_people_type_it(text):
    assert read(text) == read(GAME)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("gin-standard", "gim", 1, "did you mean 'gin'"),
        ("85 60", "85 160", 2, "the match is won at 100"),
        (" QD\n", "\n", 3, "it has 9 cards"),
        ("upcard: 5D", "upcard: KS", 4, "KS is there 2 times"),
        ("upcard: 5D", "", 2, "needs a line `upcard:`"),
        ("Ann: take,", "Ann: take 6D,", 6, "the top discard is 5D"),
        ("discard 9C", "discard 9H", 6, "9H cannot be in that hand: it has been seen elsewhere"),
        ("draw KC", "draw 9C", 7, "9C cannot be in the stock"),
        ("draw KC", "draw", 7, "say which card you drew"),
        ("discard 2C", "discard 6C", 7, "discard 6C: it is not in your hand"),
        ("discard 2C", "chuck 2C", 7, "'chuck' is neither a move nor a card"),
        (", discard 2C", "", 8, "it is for you to discard"),
        ("Ann: draw, discard 4H", "Anne: draw, discard 4H", 8, "did you mean 'Ann'"),
        ("Ann: draw, discard 4H", "Ann: meld 4H 4S 4C", 8, "has no move meld"),
        ("TS 4D", "JS 4D", 10, "it leaves 31 deadwood"),
        ("draw, knock", "draw, knocks with gin", 10, "not gin: it leaves 4 deadwood"),
        ("discard QD", "gin QD", 9, "not gin: it leaves 8 deadwood"),
        ("TS 4D", "TS", 11, "9 cards are shown, and that hand has 10"),
        ("TS 4D", "TS 4H", 11, "4H cannot be in that hand"),
        ("Ann: shows", "me: draw AS\n#", 11, "the hand is over"),
        ("Ann: shows", "hand:", 11, "give the `totals:`"),
    ],
)
def test_an_impossible_line_is_named(old, new, line, reason):
    with pytest.raises(RecordError, match=rf"^game.txt, line {line}, .*{reason}"):
        read(GAME.replace(old, new, 1))


def test_melds_and_calls_as_they_are_said_at_a_table():
    [hand] = read("""
        game: kentucky
        players: Ann, me, Aunt May
        hand: 7H 7S 7C 9C 9D 2C 4D 6S TC QS KH
        Aunt May: draws, 9H
        me: May I? Draw 3S
        Ann: draws, melds KS KD KC, 5C 5D 5H, discards 8D
        me: draw JK, lay down 7h 7s 7c, meld 9c, 9d, 9h
        me: lay off KH on KS, discard QS
    """).hands
    assert hand.actions[2:5] == ("may-i", "allow", "draw") and hand.agents == ("Ann", "person", "Aunt May")
    assert hand.actions[-3:] == ("meld 7C 7H 7S / 9C 9D 9H", "layoff KH 0", "discard QS")


def test_a_pool_goes_on_without_a_player_who_is_out():
    [hand] = read("""
        game: indian-pool
        players: me Ann Ben
        totals: 20 105 64
        round: 4
        hand: AS 2S 3S 4H 5H 6H 7C 8C 9C KD KH KS 2D
        upcard: QD
        cut: JK
        me: draw 9D, discard 9D
        Ben: drops
    """).hands
    assert (hand.match.totals, hand.deal.hands[1], hand.scores) == ((-20, -105, -64), "", (0, 0, -20))
    assert Record((hand,)).replay().outcomes[0].scores == hand.scores


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda hand: hand.update(scores=[4, -4]), "its actions score"),
        (lambda hand: hand["deal"].update(stock=hand["deal"]["stock"].replace("KC", "??")), "is not given"),
        (lambda hand: hand["deal"].update(stock=hand["deal"]["stock"][:-3]), "the deal has 51 cards"),
        (lambda hand: hand["deal"].update(hands=[hand["deal"]["hands"][1]] * 2), "none hidden"),
    ],
)
def test_a_record_with_hidden_cards_is_checked_as_far_as_it_can_be(change, reason):
    change(hand := json.loads(str(read(GAME))))
    with pytest.raises(RecordError, match=reason):
        Record.parse(json.dumps(hand)).replay()
