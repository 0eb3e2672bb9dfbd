"""An embedded or a cluster deployment, built from the settings."""
