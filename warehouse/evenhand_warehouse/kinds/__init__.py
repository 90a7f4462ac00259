"""The kinds of audit, a folder to a kind."""
