"""Reads interactions, runs recommenders, and measures what each user gets."""
