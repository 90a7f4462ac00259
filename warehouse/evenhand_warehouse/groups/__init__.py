"""The one group engine: any attributes, any bins, for every kind of audit."""
