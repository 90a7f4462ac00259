"""The figures of a log of ranked lists."""
