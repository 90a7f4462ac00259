"""The team's own SQL."""
