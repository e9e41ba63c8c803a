"""A move as a person types it: any start of a word, and only as much as tells it from the other moves."""

from contextlib import suppress

from rummy_env._base.errors import CardError, IllegalAction, quoted
from rummy_env._game.view import View
from rummy_env._rules.actions import FORMS, Action
from rummy_env._rules.cards import CODES, card_name, with_slashes, words
from rummy_experiments._family.presenter import presenter_of

_FILLERS = ("ON", "ONTO", "TO", "WITH", "THE", "IN", "FROM", "STOCK", "MELD")
_RUN_TOGETHER = {kind.replace("-", "").upper() for kind in FORMS}  # a kind of move may be typed as two words


def parse_move(text: str, view: View) -> str:
    """The move that is meant or, if none fits, the text at its clearest, for the game to say what is wrong with it."""
    typed = [_clean(word) for word in words(with_slashes(text).strip().rstrip(".!?"))] or [""]
    if "".join(typed[:2]) in _RUN_TOGETHER:
        typed[:2] = ["".join(typed[:2])]
    if typed[0] in CODES:
        typed.insert(0, "discard" if len(typed) == 1 else "layoff" if typed[-1].isdecimal() else "meld")
    rest = [word for word in typed[1:] if word not in _FILLERS]
    presenter = presenter_of(view.rules)
    open_ = presenter.legal_moves(view)
    kind = _kind(typed[0].lower(), bool(rest), view, {move.kind for move in open_})
    fitting = [move for move in open_ if move.kind == kind and set(rest) <= _parts(move, view)]
    if len(fitting) > 1:
        raise IllegalAction(f"say which: {', '.join(fitting)}")
    if fitting:
        return fitting[0]
    clearest = presenter.spelled_out(kind, rest, view)
    missing = FORMS[kind].replace("[=CARD]", "").split()[len(clearest.split()) - 1 :]
    if missing and kind != "meld" and set(rest) <= CODES.keys():
        in_full = " ".join([clearest, *missing])
        raise IllegalAction(f"no {clearest!r} is open to you; to be told why, type {in_full}")
    return clearest


def _clean(word: str) -> str:
    with suppress(CardError):
        return "=".join(map(card_name, word.split("=")))
    return word


def _kind(verb: str, has_cards: bool, view: View, open_kinds: set[str]) -> str:
    """The kind of move that a word begins, and by choice one that is open."""
    presenter = presenter_of(view.rules)
    kinds = sorted(presenter.move_kinds(view.rules), key=lambda kind: bool(FORMS[kind]) != has_cards)
    meant = [kind for kind in kinds if kind.replace("-", "").startswith(verb.replace("-", ""))]
    answers = [kind for kind in kinds if presenter.kinds[kind].answer.startswith(verb)]
    if len(open_kinds.intersection(answers)) < 2:  # or else yes could mean either
        meant += answers
    if not verb or not meant:
        raise IllegalAction(f"{quoted(verb)} is not a move: type {' or '.join(sorted(open_kinds))}, or help")
    usable = {kind for kind in open_kinds if not has_cards or FORMS[kind] or "{card}" in presenter.kinds[kind].deed}
    return next((kind for kind in meant if kind in usable), meant[0])


def _parts(move: Action, view: View) -> set[str]:
    """The words that may be typed after the move's verb. One that is told with a card but plays none takes the top."""
    if not move.card and "{card}" in presenter_of(view.rules).kind_of(move, view).deed:
        return {view.discard_pile[-1]}
    return {*move.split()[1:], move.card or ""}
