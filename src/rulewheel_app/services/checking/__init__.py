"""Running the rules, and recording what they found."""
