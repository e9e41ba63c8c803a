"""How a hand stands. Agents steer by these, and observations show some of them."""
