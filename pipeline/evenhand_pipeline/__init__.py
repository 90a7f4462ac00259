"""Reads inputs, runs models, and hands finished runs to the warehouse."""
