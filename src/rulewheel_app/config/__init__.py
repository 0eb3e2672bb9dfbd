"""The settings, and what they say of the project and the person."""
