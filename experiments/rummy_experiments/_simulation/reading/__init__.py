"""Figures and hands from a run's rows."""
