"""Sweeps: one table, played at each value of some parameters and rule options."""

from rummy_experiments._sweep.findings import SweepFindings
from rummy_experiments._sweep.study import Sweep, sweep

__all__ = ["Sweep", "SweepFindings", "sweep"]
