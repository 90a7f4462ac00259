"""Explore, for a classifier or a regression."""
