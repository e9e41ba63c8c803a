"""Heuristic agents for the games with a table."""
