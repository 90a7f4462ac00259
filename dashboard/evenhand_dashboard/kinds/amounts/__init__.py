"""The page of an audit of amounts."""
