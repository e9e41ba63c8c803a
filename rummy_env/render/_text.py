"""Views, games and outcomes as plain text."""

from collections.abc import Iterable, Sequence

from rummy_env._family.view import BaseView
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Outcome

_ENDINGS = {
    "stock": "The stock runs out",
    "void": "The hand is void",
    "truncated": "The hand is cut off at the turn limit",
}


def cards_text(cards: Iterable[str]) -> str:
    return " ".join(cards) or "-"


def arrangement_text(hand: Arrangement) -> str:
    """Melds in brackets, then any lay-offs, then the loose cards."""
    parts = [f"[{cards_text(meld)}]" for meld in hand.melds]
    if hand.laid_off:
        parts.append(f"(lays off {cards_text(hand.laid_off)})")
    return cards_text([*parts, *hand.unmelded])


def count_text(hand: Arrangement) -> str:
    """How a hand of Indian Rummy stands."""
    return f"count {hand.deadwood}" + f", {hand.distance} to replace" * bool(hand.distance)


def dropped_text(view: BaseView, seat: int) -> str:
    if "out" in view.details and view.details["out"][seat]:
        return ", out"
    return ", dropped" if "dropped" in view.details and view.details["dropped"][seat] else ""


def seat_names(players: int, agents: Sequence[str] | None = None) -> list[str]:
    return [f"Seat {seat}" + (f" ({agents[seat]})" if agents else "") for seat in range(players)]


def outcome_text(rules: Rules, outcome: Outcome, agents: Sequence[str] | None = None) -> str:
    names = seat_names(len(outcome.scores), agents)
    ending = {**_ENDINGS, **rules.spec.endings}[outcome.ending]
    lines = [ending.format(who="" if outcome.knocker is None else names[outcome.knocker]) + "."]
    width = max(map(len, names))
    for name, hand, score in zip(names, outcome.hands, outcome.scores, strict=True):
        tabled = f", {score + hand.deadwood:g} on the table" * (
            rules.scoring == "tabled" and outcome.ending in ("out", "stock")
        )
        left = "out" if rules.pool and not score else "dropped"
        cards = left if hand.dropped else f"{arrangement_text(hand)}, {hand.deadwood} left{tabled}"
        lines.append(f"{name:{width}}  {score:+6g}  {cards}")
    return "\n".join(lines)


def heading_lines(view: BaseView) -> list[str]:
    stage = "The hand is over" if view.mover is None else f"Seat {view.mover} to move ({view.phase})"
    lines = [f"{view.rules.name}. {stage}."]
    if view.contract:
        lines.append(f"Contract: {view.contract}")
    if view.rules.oklahoma:
        lines.append(f"Knock limit: {view.details['knock_limit']}")
    if view.details.get("doubled"):
        lines.append("This hand scores double")
    if view.rules.spec.has_cut:
        lines.append(f"Cut card: {view.details['cut']} (rank {view.details['wild_rank']} is wild)")
    if view._is_match:
        lines.append(f"Totals: {', '.join(f'{total:g}' for total in view.totals)}")
    return lines


def _public_lines(view: BaseView) -> list[str]:
    lines, pile = heading_lines(view), view.discard_pile
    shown = pile[::-1] if view.rules.take_discard == "deep" else pile[:-9:-1]
    lines.append(
        f"Stock: {view.stock_size}   Discards, top first: {cards_text(shown)}{' …' * (len(pile) > len(shown))}"
    )
    return lines + [f"Meld {place}: {cards_text(meld)}" for place, meld in enumerate(view.table)]


def _hand_line(view: BaseView) -> str:
    hand = view._arranged()
    worth = f"{hand.deadwood} unmelded" if hand.distance is None else count_text(hand)
    return f"Seat {view.seat}: {arrangement_text(hand)}, {worth}{dropped_text(view, view.seat)}"


def view_text(view: BaseView) -> str:
    lines = _public_lines(view)
    for seat, (size, known) in enumerate(zip(view.hand_sizes, view.known, strict=True)):
        if seat != view.seat:
            among = f", among them {cards_text(known)}" if known else ""
            lines.append(f"Seat {seat}: {size} cards{among}{dropped_text(view, seat)}")
    return "\n".join([*lines, _hand_line(view)])


def game_text(views: Sequence[BaseView], outcome: Outcome | None) -> str:
    """A game with every hand face up, from each seat's view and, if it is over, its outcome."""
    hands = [outcome_text(views[0].rules, outcome)] if outcome else [_hand_line(view) for view in views]
    return "\n".join(_public_lines(views[0]) + hands)
