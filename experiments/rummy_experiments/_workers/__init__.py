"""Running jobs on threads, in processes or on a cluster."""
