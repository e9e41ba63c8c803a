"""Errors, checks of arguments, and safe writing of files."""
