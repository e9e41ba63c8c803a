"""The compiled side of the environments."""
