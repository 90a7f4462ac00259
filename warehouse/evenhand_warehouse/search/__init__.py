"""The search for the worst-treated groups, among all conjunctions of attributes, and its test."""
