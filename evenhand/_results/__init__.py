"""What the shared verbs return."""
