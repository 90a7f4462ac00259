"""Results as people read them: `table.py` says what a table is, and each other file formats one result."""
