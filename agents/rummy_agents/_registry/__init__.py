"""Finding an agent by its name, making it and checking it."""
