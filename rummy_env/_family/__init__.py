"""What a family of games gives to shared code, and what it is given to do so."""
