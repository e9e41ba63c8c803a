"""The games with a table in words."""

from collections.abc import Iterator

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
