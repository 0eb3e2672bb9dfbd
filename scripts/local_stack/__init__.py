"""Real servers on loopback, without Docker. `scripts/stack` runs this package."""
