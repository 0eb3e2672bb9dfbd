"""Reading people's words: the tasks that a reader gets, and the answers that it gives."""
