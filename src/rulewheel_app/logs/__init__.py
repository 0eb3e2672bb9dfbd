"""Where a deployment appends its events, and how it waits for them."""
