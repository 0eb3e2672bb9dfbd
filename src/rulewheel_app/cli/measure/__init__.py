"""What the rules have achieved."""
