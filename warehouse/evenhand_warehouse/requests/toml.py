"""Moved."""

from evenhand_warehouse.requests.surfaces import reading_toml

__all__ = ["reading_toml"]
