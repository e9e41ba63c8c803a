"""A move as a person types it: any start of a word, and only as much as tells it from the other moves."""

from contextlib import suppress

from rummy_env._base.errors import CardError, IllegalAction, quoted
from rummy_env._game.view import View
from rummy_env._rules.actions import FORMS, Action
from rummy_env._rules.cards import CODES, card_name, with_slashes, words
from rummy_experiments._play.families import presenter_of
from rummy_experiments._play.legal_moves import legal_moves

_FILLERS = ("ON", "ONTO", "TO", "WITH", "THE", "IN", "FROM", "STOCK", "MELD")
_PAIRS = (["LAY", "OFF"], ["LAY", "DOWN"], ["MAY", "I"], ["BIG", "GIN"])
_ANSWERS = {"yes": ("take", "may-i", "kentucky"), "no": ("pass", "draw")}


def parse_move(text: str, view: View) -> str:
    """The move that is meant or, if none fits, the text at its clearest, for the game to say what is wrong with it."""
    typed = [_clean(word) for word in words(with_slashes(text).strip().rstrip(".!?"))] or [""]
    if typed[:2] in _PAIRS:
        typed[:2] = ["".join(typed[:2])]
    if typed[0] in CODES:
        typed.insert(0, "discard" if len(typed) == 1 else "layoff" if typed[-1].isdecimal() else "meld")
    rest = [word for word in typed[1:] if word not in _FILLERS]
    open_ = legal_moves(view)
    kind = _kind(typed[0].lower(), bool(rest), view, {move.kind for move in open_})
    if kind == "meld" and view.phase == "discard" and view.rules.spec.has_table:
        return _melds(" ".join(rest), view)
    fitting = [move for move in open_ if move.kind == kind and set(rest) <= _parts(move, view)]
    if len(fitting) > 1:
        raise IllegalAction(f"say which: {', '.join(fitting)}")
    clearest = " ".join([kind, *rest])
    missing = FORMS[kind].replace("[=CARD]", "").split()[len(rest) :]
    if not fitting and missing and kind != "meld" and set(rest) <= CODES.keys():
        in_full = " ".join([clearest, *missing])
        raise IllegalAction(f"no {clearest!r} is open to you; to be told why, type {in_full}")
    return fitting[0] if fitting else clearest


def _clean(word: str) -> str:
    with suppress(CardError):
        return "=".join(map(card_name, word.split("=")))
    return word


def _kind(verb: str, has_cards: bool, view: View, open_kinds: set[str]) -> str:
    """The kind of move that a word begins, and by choice one that is open."""
    kinds = sorted(presenter_of(view.rules).move_kinds(view.rules), key=lambda kind: bool(FORMS[kind]) != has_cards)
    meant = [kind for kind in kinds if kind.replace("-", "").startswith(verb.replace("-", ""))]
    if view.phase != "answer":  # where yes could mean either
        meant += [kind for word, fits in _ANSWERS.items() for kind in fits if kind in kinds and word.startswith(verb)]
    if not verb or not meant:
        raise IllegalAction(f"{quoted(verb)} is not a move: type {' or '.join(sorted(open_kinds))}, or help")
    usable = {kind for kind in open_kinds if not has_cards or FORMS[kind] or kind in ("take", "may-i")}
    return next((kind for kind in meant if kind in usable), meant[0])


def _parts(move: Action, view: View) -> set[str]:
    """The words that may be typed after the move's verb."""
    if move.kind in ("take", "may-i"):
        return {view.discard_pile[-1]}
    return {*move.split()[1:], move.card or ""}


def _melds(text: str, view: View) -> str:
    """Wild cards need no `=` where they can lie in only one way, or in the order typed."""
    from rummy_experiments._play.manual_melds import meld_action, readings

    melds = []
    for meld in Action(f"meld {text}").melds:
        found = [meld] if any("=" in word for word in meld) else readings(view.rules, meld)
        as_typed = [each for each in found if tuple(word[:2] for word in each) == meld]
        if len(found) > 1 and not as_typed:
            raise IllegalAction(f"say which: {', '.join(map(' '.join, found))}")
        melds.append((as_typed or found)[0])
    return meld_action(melds)
