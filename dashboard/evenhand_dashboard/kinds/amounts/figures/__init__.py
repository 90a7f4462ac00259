"""The charts of an audit of amounts."""
