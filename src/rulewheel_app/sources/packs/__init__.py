"""Reading a pack from a folder or a git repository. Nothing in it is ever run."""
