"""Rules that a project takes from elsewhere, or gives to others."""
