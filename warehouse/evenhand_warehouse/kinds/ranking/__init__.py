"""Questions that only a ranking can answer."""
