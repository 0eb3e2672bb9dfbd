"""Rules, what they came from, and how they relate."""
