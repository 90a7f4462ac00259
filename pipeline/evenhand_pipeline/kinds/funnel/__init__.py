"""Builds an audit of decisions that are made in stages."""
