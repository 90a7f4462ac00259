"""Layouts and callbacks. Views never call each other: each reads the one state in the URL."""
