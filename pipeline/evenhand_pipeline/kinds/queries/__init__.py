"""Builds audits of search results and feeds."""
