"""Environments for reinforcement learning, with their observations and rewards."""
