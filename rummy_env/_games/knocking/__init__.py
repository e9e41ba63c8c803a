"""The rules of Gin and Knock."""
