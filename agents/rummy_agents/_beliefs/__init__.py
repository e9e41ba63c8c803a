"""Where the hidden cards probably are, learned from play."""
