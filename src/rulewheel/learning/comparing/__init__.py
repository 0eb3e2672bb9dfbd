"""How rules stand to each other: in conflict, as a special case, or as one lesson."""
