"""The release gate: rules on an audit's measures, each judged by its interval."""
