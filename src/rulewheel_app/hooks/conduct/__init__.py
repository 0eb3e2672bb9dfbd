"""Rules about conduct: stopping an action, holding a turn, and the history that they look at."""
