"""Finding what would otherwise fail in silence. Nothing here mends or drains anything."""
