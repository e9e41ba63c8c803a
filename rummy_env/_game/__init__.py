"""A game as Python sees it: checked moves, views and records over the kernel."""
