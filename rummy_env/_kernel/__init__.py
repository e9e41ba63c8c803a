"""The rules, compiled: numbers and records only. Nothing here checks its input; the Python face does."""
