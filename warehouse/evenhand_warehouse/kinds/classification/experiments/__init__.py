"""The trials of an experiment: what is stored of each, and what they come to."""
