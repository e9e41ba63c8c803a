"""What experiments and tables know of Indian Rummy."""
