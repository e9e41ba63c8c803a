"""Text and pictures of games."""
