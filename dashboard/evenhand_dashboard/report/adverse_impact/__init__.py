"""The document that an employment auditor hands over."""
