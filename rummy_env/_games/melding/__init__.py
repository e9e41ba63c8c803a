"""The rules of the games with melds on the table: Traditional, Kalooki and Kentucky."""
