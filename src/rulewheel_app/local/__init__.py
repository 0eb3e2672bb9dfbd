"""The files in Rulewheel's home."""
