"""Agents for Indian Rummy."""
