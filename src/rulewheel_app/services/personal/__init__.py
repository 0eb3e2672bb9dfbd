"""The rules that follow a person into every repository."""
