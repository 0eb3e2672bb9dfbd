"""The rules in force: a project's own, its packs' and the person's. The hook loads this."""
