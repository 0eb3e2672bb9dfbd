"""Reading and changing approved rules, and judging their findings."""
