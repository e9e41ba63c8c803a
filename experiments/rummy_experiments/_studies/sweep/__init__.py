"""Sweeps: one table, played at each value of some parameters and rule options."""
