"""Stored runs, and the questions about groups that they answer."""
