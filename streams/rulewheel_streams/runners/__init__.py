"""What feeds the processors: the embedded runner, the cluster's worker, and a replay."""
