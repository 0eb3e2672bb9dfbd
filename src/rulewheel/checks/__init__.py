"""Running a check on text. Light enough for a hook: no pydantic, no numpy."""
