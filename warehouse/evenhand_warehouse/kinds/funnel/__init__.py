"""Decisions that are made in stages, as in hiring."""
