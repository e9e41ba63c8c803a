"""What differs by family: how a log is played again, and the features that the network reads."""
