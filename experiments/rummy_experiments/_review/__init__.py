"""Reviewing recorded play: what each move lost against the best one, and how lucky each player was."""
