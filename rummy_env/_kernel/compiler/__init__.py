"""How the project uses Numba: its decorator, its cache, and the few things that Numba lacks."""
