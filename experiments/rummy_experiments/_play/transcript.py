"""A game with real cards, as one of its players typed it, turned into a record with hidden cards."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from rummy_agents._core.seating import PERSON
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import IllegalAction, RecordError, RummyError, quoted, unknown
from rummy_env._game.hidden import Reconstruction
from rummy_env._game.record import HIDDEN, HandRecord, MatchPosition, Record
from rummy_env._game.replay import blaming, blank_game
from rummy_env._game.setup import Setup, match_hands
from rummy_env._game.totals import checked_totals
from rummy_env._game.view import View
from rummy_env._rules.actions import FORMS
from rummy_env._rules.cards import check_supply, parse_cards
from rummy_env._rules.game_file import is_game_file
from rummy_env._rules.options import Rules, named_rules, rules
from rummy_experiments._family.narration import listed
from rummy_experiments._family.presenter import presenter_of
from rummy_experiments._play.session import parse_move
from rummy_experiments._play.transcript_lines import ME, Move, fact_in, moves_in, name_in, plain
from rummy_experiments._simulation.planning.rule_flags import typed_rules

MAX_BYTES = 2**20
_OF_THE_GAME = ("game", "rules", "players")
_TYPED_LINE = re.compile(r"^\W*(game|hand|me)\b", re.I | re.M)


def is_transcript(text: str) -> bool:
    return not text.lstrip("\ufeff \t\r\n").startswith("{") and bool(_TYPED_LINE.search(text.replace("\r", "\n")))


@dataclass
class _Hand:
    """The lines of one hand. Each fact has the number of its line."""

    facts: dict[str, tuple[int, str]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)


def read_transcript(text: str, source: str, folder: Path | None = None) -> Record:
    """Raises RecordError, which names the first line that cannot be read or cannot have happened.

    Args:
        folder: where to find a game's file that it names. An upload has none, and so opens no file.
    """
    return _Reader(text, source, folder).record()


class _Reader:
    def __init__(self, text: str, source: str, folder: Path | None) -> None:
        self._source, self._lines = source, [plain(line) for line in re.split(r"\r\n?|\n", text)]
        self._about, self._hands = _Hand(), [_Hand()]
        self._names: list[str] = []
        for number, line in enumerate(self._lines, start=1):
            with self._blaming(number):
                self._read(number, line)
        self._names = self._names or [ME[0], self._only_opponent()]
        self._me = next(seat for seat, name in enumerate(self._names) if name.lower() in ME)
        self._rules = self._typed_rules(folder)

    def _blaming(self, line: int) -> AbstractContextManager[None]:
        return blaming(f"{self._source}, line {line}, {quoted(self._lines[line - 1])}")

    def _read(self, number: int, line: str) -> None:
        if not line:
            return
        if not (fact := fact_in(line)):
            name, rest = name_in(line, self._names)
            self._hands[-1].moves += moves_in(rest, number, name)
            return
        name, value = fact
        if name not in _OF_THE_GAME and self._hands[-1].moves:
            self._hands.append(_Hand())
        facts = (self._about if name in _OF_THE_GAME else self._hands[-1]).facts
        if name in facts:
            raise RummyError(f"line {facts[name][0]} has already given the {name}")
        if value or name != "hand":  # which is then only a heading
            facts[name] = number, value
        if name == "players":
            self._names = _names_in(value)

    def _only_opponent(self) -> str:
        moves = (move for hand in self._hands for move in hand.moves)
        return next((move.name for move in moves if move.name.lower() not in ME), "opponent")

    def _typed_rules(self, folder: Path | None) -> Rules:
        facts = self._about.facts
        if "game" not in facts:
            raise RecordError(f"{self._source} names no game: begin it with a line such as `game: gin-standard`")
        line, name = facts["game"]
        with self._blaming(line):
            if not is_game_file(name):
                usual = named_rules(name, {})
            elif folder:
                usual = rules(folder / name)
            else:
                raise RummyError("an upload cannot use a game's file: give this file to `rummy review`")
            if "players" not in facts and usual.spec.players[0] > 2:
                raise RummyError("add a line with the players in clockwise order, such as `players: me, Ann, Ben`")
        line, changes = facts.get("rules", (facts.get("players", facts["game"])[0], ""))
        with self._blaming(line):
            settings = re.sub(r" ?= ?", "=", changes).replace(",", " ").replace(";", " ").split()
            return rules(usual, **typed_rules(settings, len(self._names)))

    def _seat_of(self, name: str) -> int:
        seats = dict.fromkeys(ME, self._me) | {each.lower(): seat for seat, each in enumerate(self._names)}
        if name.lower() not in seats:
            more = ". With more than two, list them in a line such as `players: me, Ann, Ben`"
            raise RummyError(unknown("player", name, self._names) + more * ("players" not in self._about.facts))
        return seats[name.lower()]

    def record(self) -> Record:
        """Totals after the last hand are the final score, and begin no other."""
        typed = [hand for hand in self._hands if hand.moves or hand.facts.keys() - {"totals"}]
        if not typed:
            raise RecordError(f"{self._source} holds no hands: add a line such as `hand: 7H 8H 9H …`")
        hands: list[HandRecord] = []
        table = None
        for hand in typed:
            first = min([*(line for line, _ in hand.facts.values()), *(move.line for move in hand.moves)])
            setup, match = self._setting(hand, first, hands[-1] if hands else None, table)
            table = self._dealt(hand, first, setup, match)
            hands.append(self._recorded(table, setup, match, self._played(hand, table)))
        return Record(tuple(hands))

    def _setting(
        self, hand: _Hand, first: int, before: HandRecord | None, table: Reconstruction | None
    ) -> tuple[Setup, MatchPosition | None]:
        """A hand belongs to a match from the first `totals` on. Where the score is known, the totals carry on."""
        rules, number, totals = self._rules, 0, None
        won = nil = (0.0,) * rules.players
        if before and before.match and table:
            number, won = before.match.hand + 1, before.match.hands_won
            if table.has_true_score:
                after = table.game._position()
                assert after
                number, totals, won = (
                    (0, nil, nil) if table.game._live["match_over"] else (number, after.totals, after.hands_won)
                )
            elif "totals" not in hand.facts:
                with self._blaming(first):
                    raise RummyError("the last hand's score is not known, so give the `totals:` before this one")
        elif before and before.contract:
            number = before.contract
        if "totals" in hand.facts:
            with self._blaming(hand.facts["totals"][0]):
                typed = _checked(self._numbers(hand.facts["totals"][1]), rules)
            number, totals = 0 if typed == nil != totals else number, typed
        number %= match_hands(rules)
        if "contract" in hand.facts:
            line, text = hand.facts["contract"]
            with self._blaming(line):
                wanted = int(text) if text.isdecimal() and len(text) < 9 else text
                number = whole_number("it", wanted, 1, match_hands(rules)) - 1
        if totals is None:
            return Setup(rules, contract=number + 1 if rules.contracts else None), None
        won, head_start = won if number else nil, not number and any(totals)
        return Setup(rules, match=True), MatchPosition(hand=number, totals=totals, hands_won=won, head_start=head_start)

    def _numbers(self, text: str) -> list[float]:
        """Totals in the order of the players, or each beside its player's name."""
        names = "|".join(map(re.escape, sorted([*self._names, *ME], key=len, reverse=True)))
        found = re.findall(rf"\b({names})\b|((?<!\d)-?\d+(?:\.\d+)?)", text.replace("−", "-"), re.I)
        seats, numbers = [self._seat_of(name) for name, _ in found if name], [float(n) for _, n in found if n]
        if seats and sorted(seats) != list(range(len(numbers))):
            raise RummyError("give every player's name beside their total, or no names")
        return [numbers[seats.index(seat)] for seat in range(len(seats))] or numbers

    def _dealt(self, hand: _Hand, first: int, setup: Setup, match: MatchPosition | None) -> Reconstruction:
        """Unless the dealer is given, whoever moves first is on the dealer's left."""
        with self._blaming(first):
            rules, blank, seen = self._rules, blank_game(setup, match), dict[str, list[str]]()
        for name, wanted in {"hand": blank._sizes[self._me], "upcard": rules.upcard, "cut": rules.spec.has_cut}.items():
            line, text = hand.facts.get(name, (first, ""))
            with self._blaming(line):
                if wanted and name not in hand.facts:
                    raise RummyError(f"the hand that begins here needs a line `{name}:` before its moves")
                seen[name] = parse_cards(text.replace("/", " "))
                if len(seen[name]) != wanted:
                    raise RummyError(f"it has {len(seen[name])} cards, where {rules.name} deals {wanted:d}")
                check_supply([card for cards in seen.values() for card in cards], rules.pack)
        opener = (hand.moves[0].line, hand.moves[0].name) if hand.moves else (first, ME[0])
        line, name = hand.facts.get("dealer", opener)
        with self._blaming(line):
            dealer = (self._seat_of(name) - ("dealer" not in hand.facts)) % rules.players
        before, after = sum(blank._sizes[: self._me]), sum(blank._sizes[self._me + 1 :])
        cards = [*[HIDDEN] * before, *seen["hand"], *[HIDDEN] * after, *seen["upcard"], *seen["cut"]]
        return Reconstruction(blank, dealer, cards + [HIDDEN] * (len(rules.pack) - len(cards)))

    def _played(self, hand: _Hand, table: Reconstruction) -> tuple[str, ...] | None:
        """Make the hand's moves, and return the cards that each seat showed at its end."""
        shows, shown = [move for move in hand.moves if move.kind == "show"], [""] * self._rules.players
        moves = list(self._whole_moves(hand.moves))
        for at, move in enumerate(moves):
            with self._blaming(move.line):
                if not self._comes_to(move, table):
                    continue
                turn = takewhile(lambda later, name=move.name: later.name == name, moves[at:])  # type: ignore[misc]
                table.foresee(later.play for later in turn)
            for show in shows if move is moves[-1] else ():
                with self._blaming(show.line):
                    table.show(self._seat_of(show.name), show.play.cards, move.play)
                    shown[self._seat_of(show.name)] = " ".join(show.play.cards)
            with self._blaming(move.line):
                table.play(self._spelled(move, table))
                can_check = move.is_gin and table.game.is_over  # which it is only if the knocker's cards are known
                if can_check and (left := table.game.outcomes[-1].hands[self._seat_of(move.name)].deadwood):
                    raise IllegalAction(f"that is not gin: it leaves {left} deadwood")
        if shows and not table.is_over:
            with self._blaming(shows[0].line):
                raise RummyError("cards are shown, but no move has ended the hand")
        return tuple(shown) if shows else None

    def _whole_moves(self, typed: Sequence[Move]) -> Iterator[Move]:
        """The moves as the engine takes them. It makes the lay-offs after a knock, and `_comes_to` allows a call."""
        unsaid = {"show", "allow", *["layoff"] * (not self._rules.spec.has_table)}
        moves = [move for move in typed if move.kind not in unsaid]
        for move in moves:
            with self._blaming(move.line):
                move.name = self._names[self._seat_of(move.name)]
        for move, following in zip(moves, [*moves[1:], None], strict=False):
            goes_on = following is not None and following.name == move.name
            if goes_on and following and move.kind == following.kind == "meld":  # an opening goes down in one move
                following.groups[:0] = move.groups
            elif move.kind == "draw" and move.cards and not goes_on and move.name != self._names[self._me]:
                yield from (move.but("draw"), move.but("discard", move.cards))  # the one card that could be seen
            else:
                yield move

    def _comes_to(self, move: Move, table: Reconstruction) -> bool:
        """Make the passes that go without saying, up to a move. False if it is the draw that comes with a call."""
        seat = self._seat_of(move.name)
        while not table.is_over:
            view = table.game.view()
            kinds = {action.kind for action in view.legal_actions()}
            if "allow" in kinds and (view.seat, move.kind) != (seat, "take"):
                is_extra = (view.details["caller"], move.kind) == (seat, "draw")
                if view.details["caller"] == self._me and not (is_extra and move.cards):
                    raise RummyError("before this, say what your call got from the stock, as in `me: may I, draw 4C`")
                table.stack(move.cards if is_extra else ())
                table.play("allow")
                if is_extra:
                    return False
            elif "pass" in kinds and view.phase != "draw" and (view.seat != seat or move.kind not in kinds):
                table.play("pass")
            elif view.seat != seat:
                whose = "you" if view.seat == self._me else self._names[view.seat]
                raise IllegalAction(f"it is for {whose} to {'discard' if view.phase == 'discard' else 'draw'}")
            else:
                return True
        raise IllegalAction("the hand is over. Begin the next with its `hand:` line")

    def _spelled(self, move: Move, table: Reconstruction) -> str:
        view, kinds = table.game.view(), presenter_of(self._rules).move_kinds(self._rules)
        is_mine, top = view.seat == self._me, "".join(view.discard_pile[-1:])
        if move.kind not in kinds:
            raise IllegalAction(f"{self._rules.name} has no move {move.kind}")
        if move.kind == "lay-down" and not is_mine:
            raise IllegalAction("name the cards of the melds")
        if move.kind == "draw" and "draw" in view.legal_actions():
            if is_mine and not move.cards:
                raise IllegalAction("say which card you drew, as in `me: draw 4C`")
            table.stack(move.cards)
        if move.kind == "take" and move.cards not in ([], [top]) and self._rules.take_discard == "deep":
            return f"take {move.cards[0]}"
        if move.kind in ("take", "may-i", "pass") and move.cards not in ([], [top]) and view.phase != "discard":
            raise IllegalAction(f"the top discard is {top}, not {move.cards[0]}")
        if move.kind == "take" or not FORMS[move.kind]:
            return move.kind
        if not move.cards and move.kind != "kentucky":
            if is_mine or self._rules.spec.has_table or move.kind == "discard":
                raise IllegalAction(f"say which card goes with {move.kind}")
            return f"{move.kind} {HIDDEN}"
        text = f"{move.kind} {' / '.join(map(' '.join, move.groups))} {_meld_number(move.on, view)}".strip()
        return parse_move(text, view) if self._rules.spec.has_table else text

    def _recorded(
        self, table: Reconstruction, setup: Setup, match: MatchPosition | None, shown: tuple[str, ...] | None
    ) -> HandRecord:
        hand, (deal, reshuffled) = table.game.record().hands[-1], table.deal(with_stand_ins=False)
        actions = hand.actions
        if table.ending:
            actions = (*actions[: len(actions) - table.game.is_over], table.ending)
        agents = tuple(PERSON if seat == self._me else name for seat, name in enumerate(self._names))
        told = {"deal": deal, "reshuffled": reshuffled, "actions": actions, "agents": agents, "shown": shown}
        return hand.model_copy(update=told | ({} if table.has_true_score else {"ending": None, "scores": None}))


def _checked(totals: Sequence[float], rules: Rules) -> tuple[float, ...]:
    """People write penalties with no minus sign, and in a pool some players may be out."""
    totals = [0.0 - abs(total) for total in totals] if rules.scoring == "penalty" else totals
    checked_totals([max(total, 1 - rules.pool) for total in totals] if rules.pool else totals, rules)
    return tuple(totals)


def _names_in(text: str) -> list[str]:
    names = [name for part in re.split(r"[,;&]|\b(?:and|vs?)\b\.?", text) if (name := part.strip())]
    names = names if len(names) > 1 else text.split()
    if sum(name.lower() in ME for name in names) != 1:
        raise RummyError("list the players in clockwise order, with yourself as `me`, as in `players: me, Ann, Ben`")
    if len({name.lower() for name in names}) < len(names) or any(map(fact_in, names)):
        raise RummyError("give each player a name of their own, which no other kind of line begins with")
    return names


def _meld_number(named: str, view: View) -> str:
    """The meld that is named by its number, or by a card that only it has."""
    if not named or named.isdecimal():
        return named
    numbers = [str(number) for number, meld in enumerate(view.table) if any(named in word for word in meld)]
    if len(numbers) != 1:
        melds = listed(f"{number} is {' '.join(meld)}" for number, meld in enumerate(view.table)) if view.table else ""
        raise IllegalAction(f"{len(numbers)} melds have {named}" + f", so give the number: {melds}" * bool(melds))
    return numbers[0]
