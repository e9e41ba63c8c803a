"""Statistics that know nothing of rummy: intervals, control variates and ratings."""
