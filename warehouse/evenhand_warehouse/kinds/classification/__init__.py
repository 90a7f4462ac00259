"""Questions that only decisions, or predicted amounts, can answer."""
