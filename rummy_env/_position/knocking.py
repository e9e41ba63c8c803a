"""Typed positions of Gin and Knock Rummy."""

from rummy_env._game.view import View
from rummy_env._position.parsed import Sketch, asked, one_card, require
from rummy_env._rules.cards import mask_of


def _phase(sketch: Sketch) -> str:
    if sketch.has_drawn:
        return "discard"
    if sketch.rules.upcard_offer and sketch.turns == 0:
        return "offer"
    return "draw" if sketch.stock_size else "take-or-pass"


def pose(sketch: Sketch) -> View:
    rules, typed, phase = sketch.rules, sketch.typed, _phase(sketch)
    over = rules.game == "gin" and sketch.stock_before_the_turn <= rules.wall
    require(not over, f"it leaves {sketch.stock_size} cards in the stock, and the hand is void at {rules.wall}")
    require(typed.phase in (None, phase), f"its phase is {phase}, not {typed.phase}")
    view, record = sketch.blank(one_card("upcard", typed.upcard) or next(iter(sketch.pile), sketch.taken))
    record["hand"], record["piled"] = mask_of(sketch.hand), mask_of(sketch.pile)
    record["known"] = record["took"]
    if phase == "offer":
        record["passes"] = rules.players - 1 - record["dealer"]
    return asked(view, phase)
