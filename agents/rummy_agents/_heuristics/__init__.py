"""Agents that play by written rules, with no training."""
