"""Sweeps: one table, played at each value of some parameters and rule options."""

from rummy_experiments._studies.sweep.findings import SweepFindings
from rummy_experiments._studies.sweep.study import Sweep, sweep

__all__ = ["Sweep", "SweepFindings", "sweep"]
