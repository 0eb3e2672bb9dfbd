"""Running the rules, and handing them out."""
