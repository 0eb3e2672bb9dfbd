"""Finding rules, proposals and corrections by their words."""
