"""The search of what is left after controls."""
