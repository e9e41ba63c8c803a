"""Each family's own rules in words: `points` gives a sentence or two for each rule."""
