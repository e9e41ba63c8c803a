"""The one kind of neural network, of which the value, belief, PPO and luck networks are all instances."""
