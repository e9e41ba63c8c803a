"""Each family's games, as `GAMES`, and what follows the name of each of its own moves, as `ACTION_FORMS`."""
