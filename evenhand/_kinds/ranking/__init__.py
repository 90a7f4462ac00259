"""A ranking's own verbs."""
