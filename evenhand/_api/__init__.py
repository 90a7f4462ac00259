"""The Python API. Import it from `evenhand`."""
