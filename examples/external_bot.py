"""A bot for every game that needs nothing but lines of JSON. Try it:

rummy check gin "exec:python examples/external_bot.py"
"""

import json
import sys

RANKS = "A23456789TJQK"


def friends(card, hand):
    """How many other cards of the hand could share a meld with this one."""
    if card == "JK":
        return len(hand)
    rank, suit = RANKS.index(card[0]), card[1]
    same_rank = [other for other in hand if other != "JK" and other[0] == card[0]]
    neighbours = {other for other in hand if other[1] == suit and abs(RANKS.index(other[0]) - rank) == 1}
    return len(same_rank) - (card in hand) + len(neighbours)


def worth(action, view):
    """The bot plays the legal action of greatest worth."""
    kind, *words = action.split()
    hand = view["hand"]
    if kind in ("discard", "knock"):
        lone = [card for card in hand if not friends(card, hand)]
        ready = kind == "knock" and (len(lone) <= 2 or "knock_limit" in view["details"])
        return 100 * ready - 20 * friends(words[0], hand) + RANKS.index(words[0][0]) - (kind == "knock")
    if kind in ("take", "may-i"):
        return 1 if friends(view["discard_pile"][-1], hand) >= 2 and view["discard_pile"][-1] not in hand else -1
    return 200 if kind in ("lay-down", "big-gin", "kentucky") else 0


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        view = message["view"]
        action = max(view["legal_actions"], key=lambda action: worth(action, view))
        print(json.dumps({"action": action}), flush=True)
