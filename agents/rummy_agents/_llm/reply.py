"""What a language model is asked, and the move that its reply makes."""

import re
from typing import TypeAlias

from rummy_env._base.errors import IllegalAction, RummyError, quoted
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import RANK_LETTERS

Messages: TypeAlias = list[dict[str, str]]

_TASK = "You are playing a game of rummy. Play to win. These are the rules."
FORMAT = 'Choose one legal move. You may think first. End your reply with a line that has "Move:" and then the move.'

_MAX_CHARACTERS = 4_000  # read from the end of a reply
_THINKING = r"[<\[]{}(?:think|thinking|reasoning)[>\]]"  # with a slash, the tag that closes it
_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANKS = dict(zip(_RANK_WORDS, RANK_LETTERS, strict=True))
_SPELLED_CARD = re.compile(rf"\b({'|'.join(_RANKS)}|10|[2-9atjqk]) of (club|diamond|heart|spade)s?\b")
_CARD = r"(?:(?:10|[2-9atjqk])[cdhs♣♦♥♠]|jk)(?!\w)"

# Common ways of saying a move, each with the notation for it. They are applied in order.
_PARAPHRASES = (
    (r"\\boxed|[*`\"“”<>\[\]{}#$\ufe0f]", ""),
    (r"\b(?:the|my|a|with|on meld|card|top)\b ", ""),
    (r"\bjoker\b", "jk"),
    (r"\bpick up\b", "take"),
    (r"\btake (?:discard )?(?:pile )?down to\b", "take"),
    (r"\b(?:draw|take) (?:from |of )?(?:stock(?: ?pile)?|deck|draw pile)\b", "draw"),
    (rf"\b(?:draw|take)( {_CARD})? (?:from |of )?(?:discard(?: pile)?|up-?card|face-up)\b", r"take\1"),
    (rf"\bdiscard ({_CARD}),? (?:and|to) (knock|declare)\b", r"\2 \1"),
    (r"\b(knock|declare),? (?:and discard|by discarding|discarding)\b", r"\1"),
    (r"\bdeclare big gin\b", "big-gin"),
    (r"\bmay i\?", "may-i"),
)
_MARK = re.compile(r"(?:^|[.!,]) ?(?:- |final |best )*(?:move|action|answer)(?: is)? ?:\s*", re.MULTILINE)
_LEAD_IN = re.compile(r"^(?:(?:so|i will|i['’]ll|i choose to|i|let['’]s),? )*")
_END_OF_MOVE = re.compile(r"[.!;(\n—]| - |,? (?:because|since|reason)\b")
_DOUBT = re.compile(r"\b(?:or|no|wait|actually|instead|if|unless|maybe)\b|\?")


def chat_messages(view: View, instructions: str = "") -> Messages:
    """The two messages that ask a chat model for a move: the rules with any `instructions`, and the position."""
    _check_to_move(view)
    if not isinstance(instructions, str):
        raise RummyError(f"instructions must be text, not {quoted(instructions)}")
    system = "\n\n".join(filter(None, [_TASK, view.rules.describe(), instructions, FORMAT]))
    return [{"role": "system", "content": system}, {"role": "user", "content": f"{view.prompt()}\n{FORMAT}"}]


def reply_for(move: Action) -> dict[str, str]:
    """The message with which a model would make a move."""
    return {"role": "assistant", "content": f"Move: {move}"}


def _check_to_move(view: View) -> None:
    if not isinstance(view, View):
        raise RummyError(f"a model needs a seat's view, such as game.view(), not {quoted(view)}")
    if not view.legal_actions():
        raise RummyError(f"seat {view.seat} is not to move")


def parse_move(reply: str | None, view: View) -> Action:
    """The legal move that a reply settles on: what follows its last `Move:`, or else its last sentence.

    That must be one move and nothing more. A reason may follow it, if that neither doubts it nor names another move.

    Raises:
        IllegalAction: if the reply is unfinished or unclear, or its move is illegal. The message is for the model.
    """
    _check_to_move(view)
    if not isinstance(reply, str | None):  # clients give None for a reply with no text
        raise RummyError(f"a reply must be the text of the model's message, not {quoted(reply)}")
    text = re.split(_THINKING.format("/"), (reply or "").lower())[-1]
    if re.search(_THINKING.format(""), text):
        raise IllegalAction("the reply ends while it is still thinking")
    text = _in_notation(text[-_MAX_CHARACTERS:])
    *before, answer = _MARK.split(text)
    if not before:
        answer = re.split(r"[.!\n]\s*", text.rstrip(".! \n"))[-1]
    named, *after = _END_OF_MOVE.split(_LEAD_IN.sub("", answer), maxsplit=1)
    named, reason, legal = named.strip(), "".join(after), view.legal_actions()
    if (taken := re.fullmatch(rf"take ({_CARD})", named)) and "take" in legal:
        if Action(f"discard {taken[1]}").card == view.discard_pile[-1]:
            named = "take"
        elif view.rules.take_discard != "deep":
            raise IllegalAction(f"the discard on offer is {view.discard_pile[-1]}")
    try:
        move = Action(named)
    except IllegalAction:
        raise IllegalAction(f"the reply does not end with one clear move: it has {quoted(answer.strip())}") from None
    others = [other for other in legal if other != move and re.search(rf"\b{re.escape(other.lower())}\b", reason)]
    if others or "?" in named or _DOUBT.search(reason):
        raise IllegalAction(f"the reply does not settle on {move}: write nothing after the move")
    if move in legal:
        return legal[legal.index(move)]
    view.sample(0).play(move)  # only the game can judge melds that the model chose, or name the rule that is broken
    return move


def _in_notation(text: str) -> str:
    text = _SPELLED_CARD.sub(lambda card: (_RANKS.get(card[1], card[1]) + card[2][0]).lower(), _spaced(text))
    for phrase, notation in _PARAPHRASES:
        text = _spaced(re.sub(phrase, notation, text))
    return text


def _spaced(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", text)
