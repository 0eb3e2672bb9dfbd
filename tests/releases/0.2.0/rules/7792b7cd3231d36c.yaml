# This stays, so that no clone brings the rule back.
retired: 1
