"""Optimal stopping: when to end one's hand. The knocking study and the dropping study both ask this."""
