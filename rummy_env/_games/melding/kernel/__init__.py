"""Traditional Rummy, Kalooki and Kentucky Rummy."""
