"""`--exclude`: people for whom nothing was decided, such as applicants who withdrew."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.classification.yes_no import plain_spelling
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.wording import counted

BLANK = "(blank)"


def without(data: Table, decisions: Sequence[Column], excluded: Sequence[str], notes: list[str]) -> Table:
    """A row goes if any model has such a value, so that all models are measured on the same people."""
    found = {plain_spelling(value): np.zeros(len(data), bool) for value in excluded}
    for column in decisions:
        encoded = as_text(column).fill_null("").dictionary_encode()
        written = visible(encoded.dictionary)
        blank = is_missing(written, may_be_codes=False).to_numpy(zero_copy_only=False)
        plain = np.array([plain_spelling(text or "") for text in written.to_pylist()])
        for value, rows in found.items():
            rows |= (blank if value == BLANK else plain == value)[encoded.indices.to_numpy()]
    counts = ", ".join(f"{int(rows.sum()):,} {value}" for value, rows in found.items())
    left = np.logical_or.reduce(list(found.values()))
    if left.all():
        raise EvenhandError(f"--exclude leaves no row of {data.name}. Name only what is no decision.")
    notes.append(f"{data.name}: {counted(int(left.sum()), 'row')} left out, having no decision: {counts}.")
    return data.keeping(pc.indices_nonzero(pa.array(~left)))
