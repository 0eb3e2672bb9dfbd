"""From a cluster's evidence to a draft that a person can review."""
