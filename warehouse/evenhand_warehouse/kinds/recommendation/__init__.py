"""What users get from a recommender, and what items and providers get."""
