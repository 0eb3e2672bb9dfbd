"""The embedders and the writer. Each imports its heavy libraries on first use."""
