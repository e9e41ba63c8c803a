"""Agents whose every move a test can foresee."""


class Idle:
    """Throws back what it draws, and declines every offer."""

    def act(self, view):
        if view.phase == "discard":
            return f"discard {view.drawn}"
        return next(move for move in ("draw", "pass", "allow") if move in view.legal_actions())


class Eager(Idle):
    """Lays down and calls May I? whenever it can."""

    def act(self, view):
        if view.phase == "discard":
            legal = view.legal_actions()
            return next(move for move in ("lay-down", f"discard {view.drawn}", *legal) if move in legal)
        return "may-i" if view.phase == "may-i" else super().act(view)


class Opinionated(Idle):
    def values(self, view):
        return {move: place for place, move in enumerate(view.legal_actions())}


class Broken:
    def act(self, view):
        raise KeyError("no idea")


class Unsure(Opinionated):
    """Has values for a draw, and raises when it is asked about a discard."""

    def values(self, view):
        if view.phase == "discard":
            raise ValueError("too hard")
        return super().values(view)
