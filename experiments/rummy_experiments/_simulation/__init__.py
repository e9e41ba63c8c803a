"""Playing one table of agents over many deals, and storing the results."""
