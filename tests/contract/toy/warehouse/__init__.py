"""The smallest kind of audit: how long people wait. `docs/contributing.md` walks through it."""
