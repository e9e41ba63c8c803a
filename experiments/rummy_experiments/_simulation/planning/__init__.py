"""What a run will play: its deals, seatings and chunks."""
