"""Playing a run's chunks."""
