"""The questions that an audit answers. Each is declared once, for the command line and for Python."""
