"""The record of any row of a result: read if it was stored, and otherwise played again. Both are checked."""

from typing import Any

from rummy_agents._core.agent import AgentError
from rummy_agents._core.referee import refereed
from rummy_agents._registry.make import make, make_built_in
from rummy_env._base.errors import RummyError
from rummy_env._game.record import Record
from rummy_experiments._simulation.planning.schedule import AgentsLike, Schedule, Table, made_agents
from rummy_experiments._simulation.playing.chunks import Chunk
from rummy_experiments._simulation.playing.python_play import FORFEIT, ROW_ENDINGS, play_game
from rummy_experiments._simulation.storing.folder import ResultError


class AgentsNeeded(ResultError):
    """A hand that has no stored record, and can be played again only by agents that the caller must supply."""


def hand_record(schedule: Schedule, chunk: Chunk, at: int, hand: int, agents: AgentsLike | None) -> Record:
    """The record of the chunk's row `at`, which is the run's row `hand`."""
    row = {name: column[at].item() for name, column in chunk.hands.items()}
    if at < len(lines := chunk.records.split("\n")[:-1]):
        record = Record.parse(lines[at])
        if schedule.match:  # its totals must follow from the earlier hands; blank lines keep the numbering
            first = max(at - row["deal"], 0)
            Record.parse("\n" * first + "\n".join(lines[first : at + 1])).replay()
    else:
        record = _played_again(_table(schedule, agents), row, hand)
    by_seat = sorted((row[f"seat_{place}"], row[f"score_{place}"]) for place in range(schedule.players))
    ended = (ROW_ENDINGS[row["ending"]], tuple(score for _, score in by_seat))
    expected = (None, None) if row["ending"] == FORFEIT else ended  # a forfeited hand's record stops at the fault
    if [(found.ending, found.scores) for found in record.hands] != [expected]:
        raise ResultError(f"hand {hand} does not score as it did in the run: an agent or its record has changed")
    return record


def _played_again(table: Table, row: dict[str, Any], hand: int) -> Record:
    sample, at = (row["match"], row["deal"]) if table.schedule.match else (row["deal"], 0)
    played = play_game(table, sample, row["rotation"])
    lengths = [(view["turns"], view["decisions"]) for view in played.last_views()[at : at + 1]]
    if lengths != [(row["turns"], row["decisions"])]:
        raise ResultError(f"hand {hand} does not go as it did in the run: an agent has changed")
    return Record(played.record().hands[at : at + 1])


def _table(schedule: Schedule, agents: AgentsLike | None) -> Table:
    """The schedule with the agents given or else, if it names only shipped ones, with those."""
    if agents is not None:
        if len(made := made_agents(agents)) != len(schedule.agents):
            raise RummyError(f"the run had {len(schedule.agents)} agents, not {len(made)}")
    else:
        try:
            made = [make_built_in(entrant.spec or "a Python object") for entrant in schedule.agents]
        except AgentError as error:
            advice = "supply the run's agents, as `rummy replay --agent` does, whose --save keeps the record"
            raise AgentsNeeded(f"that hand has no stored record, and {error}: {advice}") from None
    seated = []
    for agent, entrant in zip(made, schedule.agents, strict=True):
        meant = make(agent, version=entrant.version or 1) if agent.version else agent
        seated.append(refereed(meant, None, schedule.on_illegal)._labelled(entrant.name))
    for agent in seated:
        agent._check(schedule.setup.rules)
    return Table(schedule, tuple(seated))
