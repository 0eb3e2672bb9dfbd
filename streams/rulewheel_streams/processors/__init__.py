"""One processor for each kind of input, and for the drafts that follow."""
