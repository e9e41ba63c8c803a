"""Studies made of many tables: contests, knocking studies and sweeps."""
