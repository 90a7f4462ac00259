"""Gaps after controls: what is left among people who are alike in numbers and categories."""
