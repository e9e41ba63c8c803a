"""Players and their points in plain English."""

from collections.abc import Iterable, Sequence

from rummy_agents._core.seating import PERSON

YOU = "You"


def listed(things: Iterable[str], conjunction: str = "and") -> str:
    *most, last = things
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}".replace("-", "−")


def by_name(names: Iterable[str], values: Iterable[float]) -> str:
    """A figure for each seat. The colon keeps it apart from a name that ends in a number."""
    return "; ".join(f"{name}: {points(value)}" for name, value in zip(names, values, strict=True))


def called(label: str) -> str:
    """What to call the player that a record labels so."""
    return YOU if label == PERSON else label


class Names(tuple[str, ...]):
    """What to call each seat. Those that share a label are told apart by seat number."""

    def __new__(cls, labels: Sequence[str]) -> "Names":
        told = (f"{label} {seat}" if labels.count(label) > 1 else called(label) for seat, label in enumerate(labels))
        return super().__new__(cls, told)

    def does(self, seat: int, *deeds: str) -> str:
        """A sentence, from deeds that each begin with a bare verb."""
        return f"{self[seat]} {listed(deeds if self[seat] == YOU else map(_third_person, deeds))}."


def _third_person(deed: str) -> str:
    verb, space, rest = deed.partition(" ")
    return {"are": "is", "have": "has", "go": "goes", "pass": "passes"}.get(verb, f"{verb}s") + space + rest
