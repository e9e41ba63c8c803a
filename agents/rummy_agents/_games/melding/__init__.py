"""Agents for the games with a table."""
