"""Finding the move in a language model's reply."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from rummy_env._base.errors import IllegalAction
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import RANK_LETTERS

_MAX_CHARACTERS = 4_000  # read from the end of a reply
_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANKS = dict(zip(_RANK_WORDS, RANK_LETTERS, strict=True))
_SPELLED_CARD = re.compile(rf"\b({'|'.join(_RANKS)}|10|[2-9atjqk]) of (club|diamond|heart|spade)s?\b")
_CARD = r"(?:(?:10|[2-9atjqk])[cdhs♣♦♥♠]|jk)(?!\w)"
_CARDS = rf"{_CARD}(?:[ ,=/]+{_CARD})*"
_MOVE = re.compile(rf"\b([a-z]+(?:[- ](?:gin|down keeping|down|off|i)\b)?)(?: ({_CARDS}))?(?: (\d{{1,2}})\b)?")

# Common ways of saying a move, each with the notation for it. They are applied in order.
_PARAPHRASES = (
    (r"[*`\"<>\[\]\ufe0f]", ""),
    (r"\b(?:the|my|with|on meld|card)\b ", ""),
    (r"\bjoker\b", "jk"),
    (r"\bpick up\b", "take"),
    (r"\b(?:draw|take)\b[^.,;\n]{0,12}? (?:from|of) (?:stock|deck)\b", "draw"),
    (
        rf"\b(?:draw|take) (?:{_CARD} |top |a )?(?:from |of )?(?:discard(?: pile)?|pile|up-?card|face-up)\b",
        "take",
    ),
    (rf"\bdiscard ({_CARD}),? (?:and|to) (knock|declare)\b", r"\2 \1"),
    (r"\b(knock|declare),? (?:and discard|by discarding|discarding)\b", r"\1"),
)


def move_in(reply: str, legal: Collection[Action]) -> str:
    """The move that a reply settles on. If that is not clear, the reply itself, which the game will refuse.

    A line marked `Move:` decides, even if its move is illegal. Without one, the last sentence that names a legal move
    decides, provided that it names only one.
    """
    text = _in_notation(reply.rpartition("</think>")[2][-_MAX_CHARACTERS:])
    for marked in reversed(re.findall(r"\b(?:move|action|answer)(?: is)? ?:\s*(.*)", text)):
        if moves := list(_moves(marked)):
            return reply if " or " in marked and len(set(moves)) > 1 else moves[0]
    sentences = [set(_moves(sentence)) for sentence in re.split(r"[.!?\n]", text)]
    named = [moves & set(legal) for moves in sentences if moves & set(legal)] or list(filter(None, sentences))
    return named[-1].pop() if named and len(named[-1]) == 1 else reply


def _in_notation(text: str) -> str:
    text = _SPELLED_CARD.sub(lambda card: (_RANKS.get(card[1], card[1]) + card[2][0]).lower(), text.lower())
    for phrase, notation in _PARAPHRASES:
        text = re.sub(phrase, notation, text)
    return text


def _moves(text: str) -> Iterator[Action]:
    """Each move named in the text, but for those that it rules out, as in "I will not take"."""
    for found in _MOVE.finditer(text):
        if re.search(r"(?:\bnot|n['’]t|\bnever|\bcannot|\bthan|\binstead of) (?:to )?$", text[: found.start()][-16:]):
            continue
        words = [word for word in found.groups() if word]
        for length in range(len(words), 0, -1):  # "take 7H" is "take"
            with suppress(IllegalAction):
                yield Action(" ".join(words[:length]))
                break
