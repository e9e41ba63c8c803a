"""The games of each family, as `GAMES`."""
