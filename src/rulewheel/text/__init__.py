"""Text of any sort: decoding it, comparing it, and taking secrets out of it."""
