"""What accounts for a gap, in any kind of audit."""
