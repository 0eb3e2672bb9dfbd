"""What runs by the clock: the sweep, graduation and the meta-loop."""
