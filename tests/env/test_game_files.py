"""Games that users write as TOML files."""

import json
import pickle
from pathlib import Path

import pytest

import rummy_env
from rummy_env import Game, Record, RecordError, RulesError, rules
from rummy_env.render._game_toml import game_toml

OURS = """name = "our-kalooki"
base = "kalooki-51"
jokers = 4
joker_penalty = 15
scoring = "penalty"
target = 150
"""
SHANGHAI = Path(__file__).parents[2] / "examples" / "shanghai.toml"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="ours.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


def test_a_file_is_its_base_with_its_options_changed(saved):
    ours = rules(saved(OURS))
    assert (ours.name, ours.base, ours.pack.count("JK"), ours.opening) == ("our-kalooki", "kalooki-51", 4, 51)
    assert ours == rules("our-kalooki", base="kalooki-51", jokers=4, joker_penalty=15, scoring="penalty", target=150)
    assert {rules(ours.name, **ours.options), eval(repr(ours)), pickle.loads(pickle.dumps(ours))} == {ours}
    assert rummy_env.showdown(str(saved(OURS)), ["", "JK 4C"], knocker=0).scores == (0, -19)
    assert rules(saved(OURS), players=3, target=None).options == ours.options | {"players": 3, "target": None}


@pytest.mark.parametrize(
    ("stem", "name"), [("Friday night", "Friday night"), ("v1.2", "v1-2"), ("Zoe\u0308", "Zoë"), ("रम्मी", "रम्मी")]
)
def test_a_game_is_by_default_named_for_its_file(saved, stem, name):
    assert rules(saved('base = "Romme\u0301"', f"{stem}.toml")) == rules(name, base="romme")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + OURS.replace("\n", "\r\n"),
        OURS.replace("\n", "\r"),
        *(("\ufeff" + OURS.replace("\n", "\r\n")).encode(wide) for wide in ("utf-16-le", "utf-16-be")),
        "\n\n# Ours\n" + OURS.replace(" = ", "\t=\t").replace('"', "'").rstrip(),
        OURS.replace("joker_penalty", "Joker-Penalty")
        .replace('"penalty"', '" Penalty "')
        .replace("kalooki-51", "Kalooki 51"),
        OURS.replace("150", '"150"').replace("= 4", "= 4.0"),
    ],
)
def test_it_reads_the_same_however_it_was_saved_or_typed(saved, text):
    assert rules(saved(text, "other.TOML")) == rules(saved(OURS))


@pytest.mark.parametrize("game", [*rummy_env.games(), SHANGHAI], ids=lambda game: Path(game).stem)
def test_a_printed_game_reads_back_and_still_follows_the_size_of_the_table(saved, game):
    file, most = saved(game_toml(rules(game))), rules(game).spec.players[1]
    assert rules(file) == rules(game)
    assert rules(file, players=most) == rules(game, players=most)


def test_what_was_chosen_is_printed_as_set(saved):
    chosen = rules(
        "Zoë's", base="rummy-500", players=5, packs=1, target=None, contracts=[{"runs": [4], "hand_size": 6}]
    )
    assert rules(saved(game_toml(chosen))) == chosen


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OURS + "jokres = 2", "unknown option 'jokres'; did you mean 'jokers'"),
        (OURS + "Jokers = 2", "it sets jokers twice"),
        (OURS + "knock_limit = 2", "kalooki-51 has no option 'knock_limit'"),
        (OURS + "swaps = 'sometimes'", "option swaps: .*'never', 'keep' or 'replay'"),
        (OURS + "format_version = 2", "this release reads format 1"),
        (OURS + "contracts = [{ sets = [3] }]", "an opening or contracts, and this has both"),
        (OURS + "packs = 1\nplayers = 5", "need 67 cards, and the pack has 56"),
        (OURS + "ace = high", r"not valid TOML: .*line 7"),
        ((OURS + "# Rommé").encode("cp1252"), "save it again as UTF-8"),
        ("#" * 2**21, "limited to 1 MB"),
        ("jokers = 2", "needs the preset that it starts from"),
        ('base = "ours.toml"', "unknown base 'ours.toml'"),
        ('base = "basic"\nname = "gin"', "gin is a preset"),
        ('base = "basic"\nname = "../<b>"', "a game's name is 1 to 60 letters"),
        ('base = "basic"\ncontracts = [{ set = [3] }]', r"contracts\.0\.set"),
        ('base = "basic"\ncontracts = [{ sets = [5] }]', "contract 1 has a set of 5, and without repeat_suits"),
        ('base = "contract-rummy"\nmin_run = 5', "contract 2 has a run of 4, and min_run=5"),
        ('base = "rummy-500"\npacks = 3\nplayers = 6', "could hold 53 melds, and the limit is 43"),
        ('base = "gin-tiny"\nsuits = 2', "need 9 cards, and the pack has 8"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(saved, text, cause):
    with pytest.raises(RulesError, match=rf"ours\.toml: .*{cause}"):
        rules(saved(text))


def test_a_missing_file():
    with pytest.raises(RulesError, match=r"nowhere\.toml: cannot be read"):
        rules("nowhere.toml")


def test_a_record_opens_when_the_file_is_gone_and_never_opens_a_file(saved):
    file = saved(OURS)
    game = Game(file, seed=1, match=True)
    while len(game.outcomes) < 2:
        game.play(game.legal_actions()[-1])
    first = json.loads(str(game.record()).splitlines()[0])
    with pytest.raises(RecordError, match="unknown game"):
        Record.parse(json.dumps(first | {"game": str(file), "rules": {}})).replay()
    file.unlink()
    again = Record.parse(str(game.record())).replay()
    assert (again.rules, again.hand_scores) == (game.rules, game.hand_scores)


def test_the_environments_take_a_file():
    env = rummy_env.env(SHANGHAI, players=3)
    env.reset(seed=0)
    size = rummy_env.observation_layout(SHANGHAI, players=3).size
    assert env.last()[0]["observation"].shape == (size,)
    assert rummy_env.BatchEnv(str(SHANGHAI), 2, seed=0).rules.name == "shanghai"
