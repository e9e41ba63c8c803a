"""An agent's fault as a result, so that an event can go on without the rest of that table."""

from dataclasses import dataclass

from pydantic import BaseModel, NonNegativeInt

from rummy_agents._core.faults import AgentError
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, read_json, write_bytes, write_json
from rummy_experiments._simulation.storing.store import Store


class Offence(BaseModel):
    chunk: NonNegativeInt
    agent: str
    reason: str
    record: str


@dataclass(frozen=True, kw_only=True)
class Forfeit(PlayedHands):
    """What stands for the chunk in which an agent failed, and for every later one of its table. It has no rows."""

    offence: Offence


class RefereedPlayer(ChunkPlayer):
    def __call__(self) -> PlayedHands:
        try:
            return super().__call__()
        except AgentError as error:
            stops = error.kind == "server" or (error.kind == "illegal" and self.table.schedule.on_illegal == "stop")
            if error.agent is None or stops:
                raise
            reason = error.fault or str(error)
            offence = Offence(chunk=self.number, agent=error.agent, reason=reason, record=str(error.record or ""))
            return Forfeit({}, {}, files=self.table.files(), offence=offence)


class RefereedStore(Store):
    """A table's store and its forfeit, which is kept so that a run that goes on later does not judge it anew."""

    def __init__(self, store: Store) -> None:
        self._store, self._offence = store, None
        self.folder = store.folder
        self._path = self.folder and self.folder / "forfeit.json"
        if self._path and self._path.exists():
            self._offence = read_json(self._path, Offence)

    def _covering(self, number: int) -> Offence | None:
        return self._offence if self._offence and number >= self._offence.chunk else None

    def __contains__(self, number: int) -> bool:
        return self._covering(number) is not None or number in self._store

    def __getitem__(self, number: int) -> PlayedHands:
        offence = self._covering(number)
        return Forfeit({}, {}, offence=offence) if offence else self._store[number]

    def __setitem__(self, number: int, chunk: PlayedHands) -> None:
        if not isinstance(chunk, Forfeit):
            self._store[number] = chunk
            return
        self._offence = chunk.offence
        if self._path:
            write_bytes(self._path.with_name(FORFEITED_HAND), chunk.offence.record.encode())
            write_json(self._path, chunk.offence)
