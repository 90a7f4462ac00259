"""What one person's query may take of a shared server."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2_000  # of memory
    shown_rows: int = 1_000
    shown_columns: int = 500
    shown_characters: int = 200  # of one value
    saved_rows: int = 1_000_000
    saved_megabytes: int = 500
    characters: int = 20_000  # of the query itself
    at_once: int = 2

    def __str__(self) -> str:
        text = (
            f"A query gets {self.seconds:g} seconds and {self.megabytes:,} MB of memory. The first"
            f" {self.shown_rows:,} rows are shown, and a download holds up to {self.saved_rows:,}."
        )
        if sys.platform != "linux":
            text += " The memory cap needs Linux, so here only DuckDB's own holds."
        return text

    @property
    def too_slow(self) -> str:
        return f"The query was stopped at the limit of {self.seconds:g} seconds. Narrow it, or use an export."

    @property
    def too_large(self) -> str:
        return (
            f"The query was stopped at the limit of {self.megabytes:,} MB of memory. Narrow it, or use an"
            " export."
        )
