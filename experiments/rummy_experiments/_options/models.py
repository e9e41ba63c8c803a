"""One model for each kind of run. Its docstring is the function's, and the first paragraph is the command's help."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from rummy_experiments._options.option import REQUIRED, Option

MAX_GAMES = 2_000_000_000
MAX_CHART_HANDS = 2_000_000
AUTO: Any = "auto"  # a contest's seed, until it is chosen

OnIllegal: TypeAlias = Literal["stop", "forfeit", "retry", "random"]
Measure: TypeAlias = Literal["points", "wins"]


def _games(help: str, least: int = 1, most: int = MAX_GAMES) -> Option:
    return Option(help, ge=least, le=most)


def _agent(help: str) -> Option:
    return Option(help, takes="AgentLike", metavar="AGENT")


def _agents(help: str, **more: Any) -> Option:
    return Option(help, takes="AgentsLike", metavar="AGENT", repeatable=True, **more)


def _pairs(help: str, metavar: str, takes: str, flag: str = "") -> Option:
    """A dict, which the command takes as texts of the form `key=value`."""
    return Option(help, takes=takes, flag=flag, metavar=metavar, repeatable=True)


def _folder(help: str) -> Option:
    return Option(help, takes="str | PathLike", metavar="DIR", decides=False)


def _totals(help: str) -> Option:
    return Option(help, takes="TotalsLike", metavar="POINTS")


def _on_illegal(help: str) -> Option:
    return Option(f"What follows an illegal move: stop, forfeit, retry or random. {help}", metavar="ACTION")


def _time_limit(help: str) -> Option:
    return Option(f"The seconds that an agent of your own has for a move. {help}", metavar="SECONDS", gt=0)


class Options:
    """What every run takes. `kind` names its command, and `positional` its first arguments.

    `fixed` are the options that a kind of run does not take, since it decides them itself.
    """

    kind: ClassVar[str]
    positional: ClassVar[tuple[str, ...]] = ("game",)
    fixed: ClassVar[tuple[str, ...]] = ()

    game: Annotated[Any, Option("A preset from `rummy games`, or a .toml file.", takes="GameLike", metavar="GAME")] = (
        REQUIRED
    )
    players: Annotated[int | None, Option("How many seats there are.")] = None
    rules: Annotated[Any, _pairs("Rule options to change.", "KEY=VALUE", "Mapping[str, Any]", "--rule")] = None
    seed: Annotated[int, Option("Fixes every deal and every random choice.", takes="int | None")] = 0
    workers: Annotated[
        int | None, Option("How many cores to use; by default, all. The result does not depend on it.", decides=False)
    ] = None
    out: Annotated[Path | None, _folder("A folder to keep the result in. A run that stopped there goes on.")] = None
    progress: Annotated[
        bool | None, Option("Whether to draw a progress bar; by default, only on a terminal.", decides=False)
    ] = None


class PlayOptions(Options):
    """What a run takes if its work is to play hands, and not to learn."""

    cluster: Annotated[
        str | None, Option("A Dask scheduler, whose workers then do the playing.", metavar="ADDRESS", decides=False)
    ] = None
    verify: Annotated[
        bool, Option("Play a few stored hands again before reusing them, and refuse if any differs.", decides=False)
    ] = True


class TableOptions(PlayOptions):
    """What a run takes if it seats a list of agents."""

    positional = ("game", "agents")

    agents: Annotated[
        Any, _agents("See `rummy agents`. At a larger table, the first of two agents plays copies of the second.")
    ] = REQUIRED


class SizeOptions(PlayOptions):
    hands: Annotated[int | None, _games("How many hands a table plays, rounded up to whole cycles of seats.")] = None
    matches: Annotated[int | None, _games("How many matches a table plays, in place of hands.")] = None


class SimulateOptions(TableOptions, SizeOptions):
    """Play agents against each other, each in every seat over the same deals.

    `agents` is a list of whatever `rummy_agents.make` takes, or a dict from labels to them. One that raises, moves
    illegally or runs out of time stops the run with an `AgentError`, which has its name and a `record` of the hand.
    """

    kind = "simulate"

    totals: Annotated[Any, _totals("Each agent's score at the start of every match, as in 85,60.")] = None
    records: Annotated[
        int | Literal["all"], Option("How many of the first hands, or matches, to store as records.", metavar="N|all")
    ] = 0
    luck: Annotated[bool, Option("Add `adjusted_score`: points a hand, less the luck of the cards.")] = False
    time_limit: Annotated[float | None, _time_limit("By default, only a program has a limit, of 10.")] = None
    on_illegal: Annotated[
        OnIllegal | None,
        _on_illegal(
            "`stop` is the default but for `llm`; `forfeit` loses the hand, and any match; `retry` asks again up to "
            "three times, and then does as `random`: plays a legal move."
        ),
    ] = None


class ContestOptions(TableOptions):
    """What a run takes if its agents are entrants, who are held to a time limit and may forfeit."""

    agents: Annotated[Any, _agents("See `rummy agents`. A bot that cannot load is withdrawn.")] = REQUIRED
    seed: Annotated[
        int,
        Option(
            "Fixes every deal. `auto` is the seed that the folder holds, or else a secret one with `bots` or a bot "
            "of your own, or else 0.",
            takes="int | Literal['auto'] | None",
        ),
    ] = AUTO
    time_limit: Annotated[float | None, _time_limit("By default, 10.")] = None
    on_illegal: Annotated[OnIllegal | None, _on_illegal("By default, forfeit, which loses the whole table.")] = None


class RankingOptions(ContestOptions, SizeOptions):
    """What a contest takes if it asks who is better."""

    measure: Annotated[Measure | None, Option("What counts; by default, points for hands and wins for matches.")] = None
    luck: Annotated[bool, Option("Take the luck of the cards out of the points, as `adjusted_score`.")] = False


class TournamentOptions(RankingOptions):
    """Rate agents in a round robin, a gauntlet or a knockout, with balanced seats at every table.

    An agent that fails forfeits its table. If `out` holds this tournament with some entrants changed, only their
    tables are played.
    """

    kind = "tournament"

    agents: Annotated[Any, _agents("See `rummy agents`. A bot that cannot load is withdrawn.")] = ()
    bots: Annotated[
        Path | None,
        Option("A folder of more bots, each a file or a sub-folder.", takes="str | PathLike", metavar="DIR"),
    ] = None
    format: Annotated[
        Literal["round-robin", "gauntlet", "knockout"],
        Option("A round-robin, a knockout, or a gauntlet: the first agent against all the others.", metavar="NAME"),
    ] = "round-robin"
    repeats: Annotated[int, Option("How often to hold it, on fresh deals, for the chance of each place.", ge=1)] = 1
    anchor: Annotated[
        str | None,
        Option("Whose rating is 0; by default, a gauntlet's challenger or else the middle entrant.", metavar="NAME"),
    ] = None


class CompareOptions(RankingOptions):
    """Play two agents until it is known which is better, or that they are equal.

    The `verdict` on the first agent is `better`, `worse` or `equal`; or else `undecided`.
    """

    kind = "compare"

    agents: Annotated[Any, _agents("The two agents: see `rummy agents`.", parts=("first", "second"))] = REQUIRED
    hands: Annotated[int | None, _games("The most hands to play; by default, a million.")] = None
    matches: Annotated[int | None, _games("The most matches to play, in place of hands.")] = None
    on_illegal: Annotated[OnIllegal | None, _on_illegal("They mean what they do in `simulate`.")] = None
    margin: Annotated[
        float | None, Option("Agents are equal if they differ by less; by default, 0.5 points or 0.02 of wins.", ge=0)
    ] = None
    alpha: Annotated[float, Option("The greatest chance of a wrong verdict.", ge=1e-9, le=0.5)] = 0.05


class StakesOptions(ContestOptions):
    """Play for money over many rounds, with players who join and leave. The rule `stake` is the price of a point.

    The table has a seat for each agent present. One who forfeits is sent away.
    """

    kind = "stakes"

    players: Annotated[int | None, Option("The most that the table seats; by default, all that it can.")] = None
    rounds: Annotated[int, Option("How many to play. Each is one deal, played once from each seat.", ge=1)] = REQUIRED
    kitty: Annotated[bool, Option("Play for the kitty, into which each puts a stake a hand, not for points.")] = False
    joins: Annotated[Any, _pairs("By name, an agent's first round, from 1.", "NAME=ROUND", "Mapping[str, int]")] = None
    leaves: Annotated[Any, _pairs("By name, an agent's last round.", "NAME=ROUND", "Mapping[str, int]")] = None
    bankroll: Annotated[float | None, Option("What each starts with. One who has lost it all leaves.", gt=0)] = None


class SweepOptions(TableOptions, SizeOptions):
    """Play one table at every combination of some parameters' or rule options' values, over the same deals.

    Give the values as in `vary={"knock": range(10)}` or `vary_rules={"undercut_bonus": [10, 25]}`. In the result,
    `varied` names the columns that hold them, with the prefix `agent_` where a parameter has another column's name,
    and `measure` names the column that `gain` is a gain in.
    """

    kind = "sweep"

    vary: Annotated[
        Any,
        _pairs("A parameter of the first agent, as in knock=0,5 or knock=0..9.", "KEY=VALUES", "GridLike"),
    ] = None
    vary_rules: Annotated[
        Any, _pairs("A rule option, as in wall=2..10..4.", "KEY=VALUES", "GridLike", "--vary-rule")
    ] = None


class KnockStudyOptions(SizeOptions):
    """Find when to knock: cross knock rules with each other and with a panel, and chart knocking against waiting.

    `knocks` is a list of rules, or a dict from names to them. A rule may also be a function of `(view, deadwood)`.
    """

    kind = "knock-study"

    base: Annotated[Any, _agent("The agent that plays the cards under every rule.")] = "champion"
    knocks: Annotated[
        Any,
        Option(
            "A rule: a limit such as 5, parameters such as knock=0,early=3, file.py::name, or `own` for the base's own "
            "judgement. A label may come first, as in mine=rules.py::careful. By default, a spread that suits the "
            "game.",
            takes="Iterable[KnockLike] | Mapping[str, KnockLike]",
            flag="--knock",
            metavar="RULE",
            repeatable=True,
        ),
    ] = None
    reference: Annotated[
        str | None, Option("The rule from which each other's lead is measured; by default, the first.", metavar="RULE")
    ] = None
    panel: Annotated[Any, _agents("More opponents, of any kind. Each gets a chart.")] = ("simple", "expert", "champion")
    matches: Annotated[int | None, _games("The matches at a table, in place of hands; by default, 1,000.")] = None
    measure: Annotated[
        Measure | None, Option("What makes a reply best; by default, points for hands and wins for matches.")
    ] = None
    chart_hands: Annotated[int, _games("The hands behind each chart; 0 for none.", 0, MAX_CHART_HANDS)] = 40_000
    chart_by: Annotated[
        Literal["outs", "deadwood"] | None,
        Option("What the chart sets against the turn; by default, outs to gin in Gin and deadwood in Knock Rummy."),
    ] = None
    totals: Annotated[Any, _totals("The match's score for the chart, the knocker's first, as in 85,60.")] = None
    chart_measure: Annotated[
        Measure | None, Option("Whether the chart is in points or in the chance of the match; with `totals`, wins.")
    ] = None
    thumb_games: Annotated[
        int | None,
        _games(
            "The matches, or hands, in which a rule of thumb meets the champion that is the base; by default, as "
            "many as at a table. With 0, or another base, none is fitted.",
            least=0,
        ),
    ] = None


class DropStudyOptions(PlayOptions):
    """Find which hands to drop in Indian Rummy: chart dropping against playing on, by turn and by kind of hand."""

    kind = "drop-study"

    game: Annotated[Any, Option("Indian Rummy, or a variant of it.", takes="GameLike", metavar="GAME")] = "indian"
    base: Annotated[Any, _agent("The agent that plays the cards, and whose own drops are overruled.")] = "champion"
    opponent: Annotated[Any, _agent("The other seats' agent, which drops as it likes; by default, the base.")] = None
    hands: Annotated[int, _games("How many hands to play.", most=MAX_CHART_HANDS)] = 40_000


class BenchmarkOptions(PlayOptions):
    """Play a frozen suite, and give an agent's card, which can be compared with anyone else's on that suite.

    The result has the tables `cards` and `opponents`, with the agent's row first, and then those of the shipped agents.
    `latex()` gives the cards for a paper.
    """

    kind = "benchmark"
    positional = ("suite", "agent")
    fixed = ("game", "players", "rules", "seed")

    game: Any = None
    suite: Annotated[str, Option("gin-v1, kalooki-v1 or indian-v1.", metavar="SUITE")] = REQUIRED
    agent: Annotated[Any, _agent("The agent to measure: see `rummy agents`.")] = REQUIRED
    quick: Annotated[bool, Option("Play only the first hundred or so hands, as for a language model.")] = False
    time_limit: Annotated[float | None, _time_limit("By default, only a program has a limit, of 10.")] = None
    on_illegal: Annotated[OnIllegal | None, _on_illegal("They mean what they do in `simulate`.")] = None


class BenchmarkCommandOptions(BenchmarkOptions):
    __doc__ = BenchmarkOptions.__doc__

    latex: Annotated[bool, Option("Print the cards as a LaTeX table.", decides=False)] = False


class DatasetOptions(TableOptions):
    """Play hands, each from a deal of its own, and write a row for each decision."""

    kind = "dataset"

    agents: Annotated[Any, _agents("As for `simulate`; or one agent, which then plays every seat.")] = REQUIRED
    hands: Annotated[int, _games("How many hands to play.")] = REQUIRED
    out: Annotated[Path, _folder("The folder to write. A run that stopped there goes on.")] = REQUIRED
    format: Annotated[
        Literal["parquet", "chat"],
        Option("Arrays in Parquet files, or chat.jsonl: the first agent's choices as `messages`, to fine-tune on."),
    ] = "parquet"
    features: Annotated[bool, Option("Add the meld-aware features to the observations.")] = False
    hidden: Annotated[bool, Option("Add the columns `hidden_hands` and `stock`, which the player cannot see.")] = False
    history: Annotated[bool, Option("Add the column `history`: the hand's events so far.")] = False
    compact: Annotated[
        bool, Option("Store observations and masks as bytes, which is far quicker. `Dataset` reads both forms alike.")
    ] = False


class TrainOptions(Options):
    """Train an agent, and rate it at every checkpoint. The same call again goes on with a run that stopped.

    The result has the `agent`, its `weights` and the `curve`.
    """

    kind = "train"
    positional = ("game", "algo")

    out: Annotated[Path | None, _folder("The run's folder; by default, runs/GAME-ALGO.")] = None
    algo: Annotated[Literal["ppo", "td"], Option("The algorithm.", flag="--algo")] = "ppo"
    steps: Annotated[int | None, Option("How long to learn, in the algorithm's steps.", ge=1, le=10**15)] = None
    minutes: Annotated[float | None, Option("How long to learn, in CPU minutes, in place of steps.", gt=0)] = None
    opponents: Annotated[Any, _agents("An agent to learn against.", flag="--opponent")] = None
    self_play: Annotated[float | None, Option("Past selves' share of the seats.", metavar="SHARE")] = None
    imitate: Annotated[Any, _agent("With ppo, begin by learning this agent's moves.")] = None
    settings: Annotated[Any, _pairs("The algorithm's own, such as learning_rate.", "KEY=VALUE", "Any", "--set")] = None
    checkpoints: Annotated[int, Option("How many times to save and rate the agent.", ge=1, le=1_000)] = 10
    against: Annotated[Any, _agents("An agent to be rated against.")] = "greedy"
    eval_hands: Annotated[int | None, _games("The hands in each rating; by default, 2,000.")] = None
    eval_matches: Annotated[int | None, _games("The matches in each rating, in place of hands.")] = None


class ExploitOptions(Options):
    """Find how much can be won from an agent: a lower bound by training a response, or exactly in a small game.

    The result is a training run's, with one more table, `bound`: the response's figures on fresh deals.

    With `exact` it has the table `best_response`, and the facts `exploitability` and `is_exact`. Exploitability is the
    points that a best response wins in a single hand, averaged over playing first (in seat 0) and second. It is exact
    if the agent does not move at random, whatever it remembers, or if `act_batch` returns its probabilities.
    Any other agent is sampled: the table then has `at_least` and `at_most`, and `exploitability` is None.
    """

    kind = "exploit"
    positional = ("game", "agent")

    out: Annotated[Path | None, _folder("The run's folder; by default, runs/GAME-exploit.")] = None
    agent: Annotated[Any, _agent("The agent to beat, whose copies have all the other seats.")] = REQUIRED
    steps: Annotated[int, Option("The hands to train for.", ge=1)] = 200_000
    hands: Annotated[int | None, _games("The hands to measure on; by default, 20,000.")] = None
    matches: Annotated[int | None, _games("The matches to measure on, in place of hands.")] = None
    exact: Annotated[bool, Option("Find the best response itself, in gin-tiny or another small Gin for two.")] = False
    samples: Annotated[
        int, Option("With exact, the seeds from which an agent that moves at random plays each hand.", ge=2, le=1000)
    ] = 2


class StudyFileOptions(PlayOptions):
    """Play the study that a file describes. It runs the agents that the file names, as a script would."""

    positional = ("study",)

    study: Annotated[Path, Option("A study file.", metavar="STUDY.toml")] = REQUIRED
    game: Annotated[Any, Option("A game, in place of the file's.", metavar="GAME")] = None
    seed: Annotated[Any, Option("In place of the file's.", metavar="N")] = None


STUDY_FILE_KINDS = (
    *(SimulateOptions, TournamentOptions, CompareOptions, StakesOptions),
    *(SweepOptions, KnockStudyOptions, DropStudyOptions),
)
TRAINING_KINDS = (TrainOptions, ExploitOptions, DatasetOptions)
