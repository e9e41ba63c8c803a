"""Each family's way of reading a view."""
