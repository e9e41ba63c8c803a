"""A run as pages to hand out."""
