"""Public tables of people."""
