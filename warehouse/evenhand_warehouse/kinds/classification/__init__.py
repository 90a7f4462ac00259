"""Questions that only a classifier, or a regression, can answer."""
