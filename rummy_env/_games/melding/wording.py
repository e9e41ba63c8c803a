"""The games with a table in words."""

from collections.abc import Iterator

from rummy_env._family.view import BaseView
from rummy_env._rules.cards import JOKER_NAME
from rummy_env._rules.options import Rules


def points(rules: Rules) -> Iterator[str]:
    return _kentucky(rules) if rules.contracts else _going_out(rules)


def _going_out(rules: Rules) -> Iterator[str]:
    yield "After drawing, a player may lay melds, and lay off on any meld, but must keep a card to discard."
    if rules.game == "kalooki":
        yield (
            f"A player's first melds must total {rules.opening} in one turn. Only then may they lay off, or swap a "
            "joker on the table for the card that it stands for."
        )
    joker = f"a joker {rules.joker_penalty}, " if rules.game == "kalooki" else ""
    yield (
        f"The first to discard their last card wins the value of every other hand: {joker}an ace 11, a picture 10, the "
        f"rest their number. Going out in one turn, with nothing laid before, "
        f"wins {rules.one_turn_bonus} more from each."
    )
    times = {0: "never", 1: "once"}.get(rules.reshuffles, f"{rules.reshuffles} times")
    yield f"An empty stock is made again from the discards ({times}). After that, the lowest hand wins the differences."


def _kentucky(rules: Rules) -> Iterator[str]:
    yield f"Jokers{' and twos' if rules.wild_deuces else ''} are wild."
    yield "A player lays the hand's whole contract in one turn. From then on they may lay off on any meld."
    yield "If a discard could be laid off, another player who has laid their contract may call Kentucky and play it."
    yield (
        "Otherwise a player out of turn may ask May I? Unless the next player takes the discard, the caller gets "
        f"it and a card from the stock. Each player is allowed {rules.may_i_limit} calls a hand."
    )
    yield "The hand ends when a player discards their last card, or with the turn in which the stock runs out."
    yield "A player scores the cards they laid less those they hold: a wild 50, an ace 20, ten to king 10, the rest 5."
    yield "A match is one hand for each contract, and the highest total wins."


def moves(rules: Rules) -> Iterator[str]:
    yield "lay-down: put down the most value that the rules allow, by melds and lay-offs, going out if you can."
    yield "lay-down keeping CARDS: the same, but those cards stay in your hand."
    wild = " In a run, write a wild card with the card that it stands for: JK=8H." * (JOKER_NAME in rules.pack)
    yield f"meld CARDS / CARDS: lay melds of your own choosing, as in meld 7H 8H 9H / KS KD KC.{wild}"
    yield "layoff CARD N: add a card from your hand to the table's meld number N."
    if rules.game == "kalooki":
        yield "swap CARD N: put that card in meld N, and take the joker that stood for it."
    if rules.contracts:
        yield "kentucky CARD N: call Kentucky, and play the discard on meld N."
        yield "may-i: ask for the discard out of turn."
        yield "allow: let the player who asked May I? have the discard. To refuse, take it yourself."
        yield "pass: make no call."


def position(view: BaseView) -> Iterator[str]:
    details = view.details
    if view.contract:
        yield f"This hand's contract is {view.contract}."
    for number, meld in enumerate(view.table):
        yield f"Meld {number} on the table: {' '.join(meld)}."
    if not view.table:
        yield "No meld is on the table."
    for seat, has_opened in enumerate(details.get("opened", ())):
        if view.contract:
            laid = f"the contract, and {details['points_down'][seat]} points in all" if has_opened else "nothing"
            yield f"Seat {seat} has laid {laid}. Its calls of May I left: {details['calls_left'][seat]}."
        else:
            yield f"Seat {seat} has {'' if has_opened else 'not '}laid its first melds."
    if "caller" in details:
        yield f"Seat {details['caller']} has asked May I?"
    if "must_meld" in details:
        yield f"{details['must_meld']} was taken from the pile, and must reach the table in this turn."
    if "adding_to" in details:
        yield f"The next add goes to meld {details['adding_to']}."
