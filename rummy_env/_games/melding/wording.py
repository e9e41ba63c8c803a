"""The games with a table in words."""

from collections.abc import Iterator

from rummy_env._family.view import BaseView
from rummy_env._games.melding.options import has_wilds
from rummy_env._rules.options import Rules


def points(rules: Rules) -> Iterator[str]:
    for sentences in (_melding, _adding, _calls, _ending, _scoring):
        yield from sentences(rules)


def _melding(rules: Rules) -> Iterator[str]:
    if has_wilds(rules):
        wild = " and ".join(["jokers"] * bool(rules.jokers) + ["twos"] * rules.wild_deuces)
        yield f"{wild.capitalize()} are wild. Every meld needs a card that is not."
    if rules.contracts:
        yield (
            "After drawing, a player may lay the hand's whole contract, at exactly its sizes, and no further melds."
            + " Two of its runs in one suit may overlap or leave a gap, but may not touch." * (not rules.runs_may_touch)
            + " A contract that uses every card held ends the hand." * any(it.whole_hand for it in rules.contracts)
        )
    else:
        yield "After drawing, a player may lay any number of melds."
    if rules.opening:
        yield (
            f"A player's first melds must total {rules.opening} in one turn. For that a picture counts 10, an ace 11, "
            "or 1 at the low end of a run, and the rest their number."
            + " A wild card counts as the card that it stands for."
            * has_wilds(rules)
        )


def _adding(rules: Rules) -> Iterator[str]:
    first = "their contract" if rules.contracts else "their first melds"
    when = {
        "any": "in their turn, whether or not they have melded",
        "opened": f"once they have laid {first}, in that turn too",
        "next-turn": f"from the turn after they lay {first}",
    }[rules.lay_off]
    yield f"A player may lay off on any meld {when}."
    if rules.swaps != "never" and has_wilds(rules):
        who = (
            f"Once they have laid {first}" if rules.lay_off == "any" and (rules.opening or rules.contracts) else "Then"
        )
        then = "They may keep it." if rules.swaps == "keep" else "A wild card must then reach the table in that turn."
        place = "on the table" if rules.swap_from_sets else "in a run"
        yield f"{who} they may also swap a wild card {place} for the card that it stands for. {then}"


def _calls(rules: Rules) -> Iterator[str]:
    if rules.table_call:
        yield (
            "If a discard could be laid off, another player who may lay off may call Kentucky and play it. The next "
            "player then draws from the stock."
        )
    if rules.may_i_limit:
        yield (
            f"{'Otherwise a' if rules.table_call else 'A'} player out of turn may ask May I? Unless the next player "
            "takes the discard, the caller gets it and a card from the stock, and the next player draws from the "
            f"stock. Each player is allowed {rules.may_i_limit} call{'s' * (rules.may_i_limit > 1)} a hand."
        )


def _ending(rules: Rules) -> Iterator[str]:
    if rules.last_discard:
        yield "A player goes out, which ends the hand, by discarding their last card. So one must be kept to discard."
    else:
        yield "A player goes out, which ends the hand, by melding, laying off or discarding their last card."
    times = "once" if rules.reshuffles == 1 else f"{rules.reshuffles} times"
    again = f"An empty stock is made again from the discards ({times}). After that, " if rules.reshuffles else ""
    if rules.empty_stock == "ends":
        rest = "the hand ends with the turn in which the stock runs out."
    else:
        rest = "a player with no stock to draw from takes from the pile or passes, and a pass ends the hand."
    yield again + (rest if again else rest.capitalize())


def _scoring(rules: Rules) -> Iterator[str]:
    low_ace = f", or {rules.low_ace_value} on the table at the low end of a run"
    values = [
        *[f"a wild card {rules.joker_penalty}"] * has_wilds(rules),
        f"an ace {rules.ace_value}" + low_ace * (rules.low_ace_value is not None and rules.scoring == "tabled"),
        f"ten to king 10; the rest {rules.low_value or 'their number'}",
    ]
    yield f"The cards count: {'; '.join(values)}."
    yield {
        "pay-winner": "Each player pays the one who went out the count of the cards that they hold. If nobody went "
        "out, the lowest count wins the differences.",
        "tabled": "A player scores the cards that they put on the table, less the count of those that they hold. The "
        "highest score wins the hand.",
        "penalty": "A player scores minus the count of the cards that they hold. The hand's winner is the one who went "
        "out, or else the lowest count.",
    }[rules.scoring]
    rewards = ["doubles"] * rules.one_turn_doubles + [f"adds {rules.one_turn_bonus} to"] * bool(rules.one_turn_bonus)
    if rewards:
        yield f"Going out in one turn, with nothing laid before, {' and then '.join(rewards)} everyone else's count."


def moves(rules: Rules) -> Iterator[str]:
    if rules.take_discard == "deep":
        yield "take CARD: take that card from the discard pile, with all the cards above it. Of twins it is the upper."
    yield "lay-down: put down the most value that the rules allow, by melds and lay-offs, going out if you can."
    yield "lay-down keeping CARDS: the same, but those cards stay in your hand."
    wild = f" In a run, write a wild card with the card that it stands for: {'JK' if rules.jokers else '2C'}=8H."
    run = "7H 8H 9H TH JH"[: 3 * rules.min_run - 1]
    yield f"meld CARDS / CARDS: lay melds of your own choosing, as in meld {run} / KS KD KC.{wild * has_wilds(rules)}"
    yield "layoff CARD N: add a card from your hand to the table's meld number N."
    if rules.swaps != "never" and has_wilds(rules):
        yield "swap CARD N: put that card in meld N, and take the wild card that stood for it."
    if rules.table_call:
        yield "kentucky CARD N: call Kentucky, and play the discard on meld N."
    if rules.may_i_limit:
        yield "may-i: ask for the discard out of turn."
        yield "allow: let the player who asked May I? have the discard. To refuse, take it yourself."
    passes = ["make no call"] * bool(rules.table_call or rules.may_i_limit)
    passes += ["end the hand, when the stock is empty"] * (rules.empty_stock == "take-or-pass")
    if passes:
        yield f"pass: {'; or '.join(passes)}."


def position(view: BaseView) -> Iterator[str]:
    details = view.details
    if view.contract:
        yield f"This hand's contract is {view.contract}."
    for number, meld in enumerate(view.table):
        yield f"Meld {number} on the table: {' '.join(meld)}."
    if not view.table:
        yield "No meld is on the table."
    for seat in range(view.rules.players):
        if facts := " ".join(_standing(view, seat)):
            yield facts
    if "caller" in details:
        yield f"Seat {details['caller']} has asked May I?"
    if "must_meld" in details:
        yield f"{details['must_meld']} was taken from the pile, and must reach the table in this turn."
    if "must_replay" in details:
        yield f"Swapped wild cards that must reach the table in this turn: {details['must_replay']}."
    if "adding_to" in details:
        yield f"The next add goes to meld {details['adding_to']}."


def _standing(view: BaseView, seat: int) -> Iterator[str]:
    details = view.details
    if "opened" in details:
        first = "the contract" if view.contract else "its first melds"
        yield f"Seat {seat} has {'' if details['opened'][seat] else 'not '}laid {first}."
    if "points_down" in details:
        yield f"Seat {seat} has {details['points_down'][seat]} points on the table."
    if view.rules.may_i_limit:
        yield f"Seat {seat}'s calls of May I left: {details['calls_left'][seat]}."
