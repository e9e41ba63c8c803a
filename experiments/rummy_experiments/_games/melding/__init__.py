"""What experiments and tables know of the games with melds on the table: Traditional, Kalooki and Kentucky."""
