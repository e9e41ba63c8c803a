"""One seat's position in whole sentences, for a reader who has only `Rules.describe` to go by."""

from collections.abc import Iterator
from itertools import groupby

from rummy_env._family.interface import family_of
from rummy_env._family.view import BaseView
from rummy_env.render._text import cards_text


def prompt(view: BaseView) -> str:
    sections = (_table(view), _history(view), _hand(view), _question(view))
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _table(view: BaseView) -> Iterator[str]:
    yield f"You are seat {view.seat} in a game of {view.rules.name} for {view.rules.players}. Seat {view.dealer} dealt."
    if view._is_match:
        totals = ", ".join(f"seat {seat} has {total:g}" for seat, total in enumerate(view.totals))
        yield f"This is hand {view.hand_number + 1} of a match, in which {totals}."
    else:
        yield "This is a single hand, played for points."
    yield from family_of(view.rules).position_text(view)
    yield f"Cards in the stock: {view.stock_size}."
    if "reshuffles_left" in view.details:
        yield f"Reshuffles left: {view.details['reshuffles_left']}."
    pile = view.discard_pile
    yield f"The discard pile, top card first: {cards_text(pile[::-1])}." if pile else "The discard pile is empty."
    for seat, (size, known) in enumerate(zip(view.hand_sizes, view.known, strict=True)):
        if seat != view.seat:
            among = f", among them {cards_text(known)}" if known else ""
            yield f"Seat {seat} holds {size} card{'s' * (size != 1)}{among}."


def _history(view: BaseView) -> Iterator[str]:
    has_calls = view.rules.may_i_limit or view.rules.table_call
    events = [event for event in view.history if event.action != "pass" or not has_calls]  # most decline a call
    if events:
        yield "The moves so far:"
    for seat, turn in groupby(events, key=lambda event: event.seat):
        moves = (f"{action} {card}" if action in ("take", "may-i") else action for _, action, card in turn)
        yield f"{'You' if seat == view.seat else f'Seat {seat}'}: {', '.join(moves)}"


def _hand(view: BaseView) -> Iterator[str]:
    yield f"Your hand: {cards_text(view.hand)}." + f" You have just picked up {view.drawn}." * bool(view.drawn)
    best = view._arranged()
    melds = " / ".join(map(cards_text, best.melds)) or "none"
    if best.distance is None:
        yield f"Its best melds: {melds}. Cards left over: {' '.join(best.unmelded) or 'none'}, worth {best.deadwood}."
    else:
        yield f"Its count is {best.deadwood}. Melds that lower the count: {melds}."
        yield f"Cards to replace before it can be declared: {best.distance}."


def _question(view: BaseView) -> Iterator[str]:
    if view.mover != view.seat:
        yield "The hand is over." if view.mover is None else f"Seat {view.mover} is to move."
        return
    legal = view.legal_actions()
    if view.discard_pile and {"take", "may-i", "kentucky"} & {action.kind for action in legal}:
        yield f"The discard on offer is {view.discard_pile[-1]}."
    yield f"It is your move. The legal moves are: {', '.join(legal)}"
    if "lay-down" in legal:
        yield "In place of lay-down, you may choose the cards yourself with meld or layoff."
