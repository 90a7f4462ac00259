"""Graphs as other tools write or hold them, turned into the tables that the reader checks."""
