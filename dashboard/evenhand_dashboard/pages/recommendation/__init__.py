"""Explore for a recommender."""
