"""Ranking audits: from a graph, or from scores, to each node's position under each model."""
