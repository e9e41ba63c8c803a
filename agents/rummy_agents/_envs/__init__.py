"""Environments in which a learner has one seat, and agents have the others."""
