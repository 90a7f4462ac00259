"""The page of a log of ranked lists."""
