"""A recommender's own verbs."""
