"""Studies made of many tables: contests, sweeps, and when to knock or drop."""
