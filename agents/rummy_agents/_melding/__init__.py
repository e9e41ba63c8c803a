"""Heuristic agents for the games with a table, and the measures that they steer by."""
