"""What experiments and tables know of Gin and Knock."""
