"""Trains and tests models over data sets, seeds, folds and fractions."""
