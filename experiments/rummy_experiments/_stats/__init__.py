"""Statistics that know nothing of rummy: intervals, ratings and equilibria."""
