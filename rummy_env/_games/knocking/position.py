"""Typed positions of Gin and Knock Rummy."""

from rummy_env._family.position import ParsedPosition, require
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._rules.cards import mask_of


def _phase(parsed: ParsedPosition) -> str:
    if parsed.has_drawn:
        return "discard"
    if parsed.rules.upcard_offer and parsed.turns == 0:
        return "offer"
    return "draw" if parsed.stock_size else "take-or-pass"


def write(parsed: ParsedPosition, record: Struct) -> str:
    rules, typed, phase = parsed.rules, parsed.typed, _phase(parsed)
    over = rules.game == "gin" and parsed.stock_before_the_turn <= rules.wall
    require(not over, f"it leaves {parsed.stock_size} cards in the stock, and the hand is void at {rules.wall}")
    require(typed.phase in (None, phase), f"its phase is {phase}, not {typed.phase}")
    record["hand"], record["piled"] = mask_of(parsed.hand), mask_of(parsed.pile)
    record["known"] = record["took"]
    if phase == "offer":
        record["passes"] = rules.players - 1 - record["dealer"]
    return phase
