"""Refuses the row of totals or averages that a spreadsheet may have among its people."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.reading.table import Table, joined_places
from evenhand_warehouse.errors import EvenhandError

TOTALS = r"(?i)(^|\s)((sub)?totals?|summe|gesamt|sum|average|mean|durchschnitt|moyenne):?$"
MAX_SEARCHED_ROWS = 100_000  # of a longer file, only the end is searched
LABEL_COLUMNS = 3  # the word is in one of the first columns
MAX_WORDY_CELLS = 2


def names_a_total(cell: str) -> bool:
    return re.search(TOTALS, cell) is not None


def refuse_totals(last_batches: Sequence[Table], *, width: int) -> None:
    """Refuses a row with such a word, little else but numbers, and a gap where other rows have none.

    Args:
        last_batches: Batches that hold the last `MAX_SEARCHED_ROWS` rows of a file, or all of them.
        width: The number of columns to look at.
    """
    row_count = sum(len(batch) for batch in last_batches)
    start = max(row_count - MAX_SEARCHED_ROWS, 0)
    columns = []
    for index in range(width):
        columns.append(pa.chunked_array([batch.values[index] for batch in last_batches])[start:])

    labelled = _count_matches(columns[:LABEL_COLUMNS], TOTALS) > 0
    if not 0 < labelled.sum() < len(labelled) / 2:
        return
    has_rare_gap = np.zeros(len(labelled), bool)
    for column in columns:
        gaps = pc.equal(column, "").to_numpy()
        if gaps.sum() <= labelled.sum():
            has_rare_gap |= gaps
    has_few_words = _count_matches(columns, r"\pL{2}") <= MAX_WORDY_CELLS
    has_figures = _count_matches(columns, r"^\PL*[0-9]") > 0

    totals = labelled & has_rare_gap & has_few_words & has_figures
    if totals.any():
        place = joined_places(last_batches)(start + int(totals.argmax()))
        raise EvenhandError(
            f"{last_batches[0].name}, {place}: this looks like a row of totals or averages. Remove it."
        )


def _count_matches(columns: Sequence[pa.ChunkedArray], pattern: str) -> NDArray[np.int64]:
    """Counts, for each row, the cells that match."""
    counts = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        counts += pc.match_substring_regex(column, pattern).to_numpy()
    return counts
