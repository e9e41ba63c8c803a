"""Any hand or match of a run as a record, from its deal and its stored moves. No agent is needed."""

from rummy_env._base.errors import RummyError
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord, Record
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.playing.played_hands import FORFEIT, ROW_ENDINGS, PlayedHands
from rummy_experiments._simulation.storing.folder import ResultError


def game_record(schedule: Schedule, played: PlayedHands, first: int) -> Record:
    """The record of the hand, or of the whole match, that begins at row `first`."""
    match, deal, rotation = (int(played.hands[name][first]) for name in ("match", "deal", "rotation"))
    seating = schedule.seating(match if schedule.match else deal, rotation)
    game, row = Game._at(schedule.setup, schedule.seed, match, deal, schedule.head_starts[seating].tolist()), first
    assert played.moves is not None
    try:
        played.moves.play(row, game)
        while not game.is_over and played.hands["ending"][row] != FORFEIT:
            played.moves.play(row := row + 1, game)
    except (RummyError, LookupError, ValueError) as error:
        raise ResultError(f"the stored moves do not fit the run's manifest: {error}") from None
    names = {"agents": tuple(schedule.agents[schedule.agent_at[place]].name for place in seating)}
    return Record(tuple(hand.model_copy(update=names) for hand in game.record().hands))


def checked_hand(hand: HandRecord, played: PlayedHands, row: int) -> Record:
    """A hand's record, if it ends as its row says."""
    row_has, places = {name: column[row].item() for name, column in played.hands.items()}, range(len(hand.deal.hands))
    by_seat = sorted((row_has[f"seat_{place}"], row_has[f"score_{place}"]) for place in places)
    ended = (ROW_ENDINGS[row_has["ending"]], tuple(score for _, score in by_seat))
    if (hand.ending, hand.scores) != ((None, None) if row_has["ending"] == FORFEIT else ended):  # it stops at the fault
        raise ResultError("that hand does not score as it did in the run: the folder's files have been changed")
    return Record((hand,))
