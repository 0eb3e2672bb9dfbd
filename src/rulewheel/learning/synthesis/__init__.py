"""Making a check from a lesson's edits, and testing it on them."""
