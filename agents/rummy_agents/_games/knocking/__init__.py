"""Agents for Gin and Knock Rummy."""
