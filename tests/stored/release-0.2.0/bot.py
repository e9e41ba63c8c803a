"""Bots that played in the folders beside this file. Their manifests hold this file's hash, so never edit it."""

from rummy_agents import make


class Steady:
    """Plays as `greedy` does."""

    def act(self, view):
        return make("greedy").bind(view.rules, view.seat).act(view)


class Careless(Steady):
    """Answers nonsense when it holds the king of spades."""

    def act(self, view):
        return "nonsense" if "KS" in map(str, view.hand) else super().act(view)
