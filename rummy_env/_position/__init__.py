"""Turning a typed position into a view, or saying why no game could reach it."""
