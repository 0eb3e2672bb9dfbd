"""The processors, one to a file, and the runner that feeds them."""
