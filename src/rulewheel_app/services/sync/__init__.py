"""The rules in force, and the files that carry them."""
