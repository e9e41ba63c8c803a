"""Writing and opening result folders."""
