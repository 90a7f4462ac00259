"""What builds each kind of audit, a folder to a kind."""
