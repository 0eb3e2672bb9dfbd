"""What an agent may not do unasked, because it bears on the rules that it works under."""
