"""The heuristics for Indian Rummy."""
