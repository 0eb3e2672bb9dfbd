"""One file for each kind of check, the protocol that they share, and their table."""
