"""From corrections to edits, clusters and tested drafts."""
