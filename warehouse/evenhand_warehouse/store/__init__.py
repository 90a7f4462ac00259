"""A warehouse folder: one catalog, and an immutable folder of Parquet for each run."""
