"""Events between agents: tournaments, sequential comparisons, and games for money."""
