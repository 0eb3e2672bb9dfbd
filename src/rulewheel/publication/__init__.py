"""What may cross from private evidence into a rule, which is public."""
