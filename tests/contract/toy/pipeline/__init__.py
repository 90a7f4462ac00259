"""Builds audits of waiting times."""
