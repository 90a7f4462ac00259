"""Re-ranking algorithms, for one ranked list or for many at once."""
