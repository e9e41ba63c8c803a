"""What the showdowns of a match have told everyone about how each seat plays: the tallies in `view.habits`."""

from rummy_env._games.knocking.kernel.deadwood import unmelded, value, value_of
from rummy_env._games.knocking.kernel.state import HABITS, KNOCK
from rummy_env._kernel.cards import NO_CARDS, count, including, of_rank, rank_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DISCARD, ViewStruct, read_event

EARLY_TURNS = 4  # of each seat
(
    SHOWDOWNS,
    GINS,
    KNOCKS,
    LATE_KNOCKS,
    KNOCK_DEADWOOD,
    WAITS,
    DEADWOOD_CAUGHT,
    IDLE_TAKES,
    EARLY_DISCARDS,
    EARLY_DISCARD_VALUE,
    EARLY_ECHOES,
) = range(len(HABITS))


@kernel
def forget_habits(view: ViewStruct) -> None:
    for seat in range(view.rules.players):
        for habit in range(len(HABITS)):
            view.habits[seat, habit] = 0


@kernel
def _note_early_discards(view: ViewStruct) -> None:
    thrown = NO_CARDS
    for at in range(view.log_size):
        seat, action, card, _ = read_event(view.log[at])
        if DISCARD <= action < KNOCK and count(thrown) < EARLY_TURNS * view.rules.players:
            view.habits[seat, EARLY_DISCARDS] += 1
            view.habits[seat, EARLY_DISCARD_VALUE] += value_of(card)
            view.habits[seat, EARLY_ECHOES] += of_rank(thrown & ~view.thrown[seat], rank_of(card)) != 0
            thrown = including(thrown, card)


@kernel
def note_habits(view: ViewStruct) -> None:
    """Add a hand that has just been shown down."""
    _note_early_discards(view)
    for seat in range(view.rules.players):
        habits, loose = view.habits[seat], unmelded(view.known[seat])
        habits[SHOWDOWNS] += 1
        habits[IDLE_TAKES] += count(view.took[seat] & (view.thrown[seat] | loose))
        if seat != view.knocker:
            habits[DEADWOOD_CAUGHT] += value(loose)
            habits[WAITS] += value(loose) <= view.knock_limit and view.thrown[seat] != NO_CARDS
        elif loose:
            habits[KNOCKS] += 1
            habits[LATE_KNOCKS] += view.turns > EARLY_TURNS * view.rules.players
            habits[KNOCK_DEADWOOD] += value(loose)
        else:
            habits[GINS] += 1
