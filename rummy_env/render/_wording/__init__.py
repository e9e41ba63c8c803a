"""Each family in words: `points` gives its own rules, `moves` its own moves, and `position` its own facts of a view."""
