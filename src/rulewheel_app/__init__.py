"""What people and agents touch, and the wiring of a deployment."""
