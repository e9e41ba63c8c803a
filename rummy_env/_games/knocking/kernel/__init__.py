"""Gin and Knock Rummy."""
