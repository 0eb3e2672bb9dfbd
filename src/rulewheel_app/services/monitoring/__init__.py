"""What Prometheus and a supervisor ask a running process."""
