"""The games with a table as shared code sees them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from rummy_env._base.errors import CardError
from rummy_env._family.interface import Family
from rummy_env._family.multisets import cards_in, multiset_of, stored_cards
from rummy_env._games.melding import moves, naming, observation, options, position, showdown, wording
from rummy_env._games.melding.kernel import solver
from rummy_env._games.melding.kernel import state as records
from rummy_env._games.melding.kernel.actions import AUTO_ACTIONS, MANUAL_ACTIONS
from rummy_env._games.melding.kernel.partial import kept_by
from rummy_env._games.melding.kernel.requirements import has_opened
from rummy_env._games.melding.refusals import owed_card, owed_wilds
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import names_in
from rummy_env._rules.limits import MAX_HELD_MELDING
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Meld

_MOST_FOR_AN_OPENING = 24  # to prove the best opening of a larger hand could take minutes


def _counted(rules: Rules, melds: tuple[Meld, ...], unmelded: Hand) -> Arrangement:
    return Arrangement(melds, unmelded, sum(options.card_value(rules, card) for card in unmelded))


@lru_cache
def _solver_rules(rules: Rules) -> Struct:
    return FAMILY.kernel_rules(rules, "auto")[0]


def _arrange(rules: Rules, cards: Sequence[str], cut: str) -> Arrangement:
    view = np.zeros(1, records.VIEW)[0]
    view["rules"] = _solver_rules(rules)
    unmelded = cards_in(solver.arrange(view["rules"], multiset_of(cards), view["table"]))
    return _counted(rules, naming.table(view), unmelded)


def _max_meld_value(rules: Rules, cards: Sequence[str], cut: str) -> int:
    if rules.contracts or (rules.scoring == "tabled" and not rules.opening):  # the cards count as they score
        return _counted(rules, (), tuple(cards)).deadwood - _arrange(rules, cards, cut).deadwood
    if len(cards) > _MOST_FOR_AN_OPENING:
        raise CardError(f"cannot find the best opening of {len(cards)} cards: the limit is {_MOST_FOR_AN_OPENING}")
    return solver.max_meld_value(_solver_rules(rules), multiset_of(cards))


def _final_hands(rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
    return tuple(_counted(rules, (), cards_in(hand)) for hand in state[0]["hands"][: rules.players].tolist())


def _unlisted_action(number: int) -> Action | None:
    kept = kept_by(number)
    return Action(f"lay-down keeping {' '.join(names_in(kept))}") if kept else None


def _details(rules: Rules, record: Struct) -> dict[str, Any]:
    details: dict[str, Any] = {"meld_owners": tuple(record["owners"][: naming.melds_shown(record)].tolist())}
    if options.opening_points(rules) or rules.contracts:
        details["opened"] = tuple(map(has_opened, record["requirements"][: rules.players]))
    if rules.scoring == "tabled":
        details["points_down"] = tuple(record["laid"][: rules.players].tolist())
    if rules.may_i_limit or rules.contracts:
        details["calls_left"] = tuple((rules.may_i_limit - record["calls"][: rules.players]).tolist())
    if rules.reshuffles or not rules.contracts:
        details["reshuffles_left"] = rules.reshuffles - int(record["reshuffles"])
    if record["phase"] == records.ANSWERING and record["mover"] != NOBODY:
        details["caller"] = int(record["caller"])
    if owed := owed_card(record):
        details["must_meld"] = owed
    if wilds := owed_wilds(record):
        details["must_replay"] = wilds
    if (at := naming.aimed_at(record)) is not None:
        details["adding_to"] = at
    return details


FAMILY = Family(
    state_record=records.STATE,
    view_record=records.VIEW,
    phases=records.PHASES,
    slices=observation.SLICES,
    configure=options.configure,
    action_count=lambda melding: MANUAL_ACTIONS if melding == "manual" else AUTO_ACTIONS,
    actions=lambda record, ids: [naming.action(record, id) for id in ids],
    unlisted_action=_unlisted_action,
    history=naming.history,
    play=moves.play,
    cards=stored_cards,
    table=naming.table,
    details=_details,
    most_arranged=MAX_HELD_MELDING,
    arrange=_arrange,
    max_meld_value=_max_meld_value,
    show_down=showdown.show_down,
    final_hands=_final_hands,
    write_position=position.write,
    rules_text=wording.points,
    moves_text=wording.moves,
    position_text=wording.position,
)
