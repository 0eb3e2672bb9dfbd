"""The API and the console, served together."""
