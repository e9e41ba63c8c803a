"""Benchmarks: frozen suites, and the cards that agents get on them."""
