"""Amounts that people are given or charged, such as pay."""
