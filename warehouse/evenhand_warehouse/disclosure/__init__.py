"""What a report may show without giving away the outcomes of a few people."""
