"""The trials of an experiment: how each is measured, and what they come to."""
