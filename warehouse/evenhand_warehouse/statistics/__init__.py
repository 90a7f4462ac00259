"""Intervals, tests and divergences. They work on totals, and know nothing of audits."""
