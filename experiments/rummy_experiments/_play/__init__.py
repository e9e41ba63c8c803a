"""A person at a table with agents: all that the browser and the terminal share."""
