"""The rules of Indian Rummy."""
