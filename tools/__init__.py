"""Programs for those who work on evenhand."""
