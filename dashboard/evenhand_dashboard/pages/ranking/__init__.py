"""Explore, for a ranking."""
