"""Reading the directives in the files that instruct agents."""
