"""What would differ under other settings, or with a changed check. Nothing here writes."""
