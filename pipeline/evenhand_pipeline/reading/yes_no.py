"""The words for yes and no, and values in the plain spelling by which they are compared."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.numbers import NUMBER, plainly
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.wording import exact

# With some other languages, whose spreadsheets translate true and false.
YES = ("1", "yes", "y", "true", "t", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja", "oui")
NO = ("0", "no", "n", "false", "f", "falsch", "faux", "falso", "onwaar", "nein", "non")


def plain_spelling(text: str) -> str:
    """`Yes` is `yes`, and `1.0` is `1`."""
    text = text.strip()
    return exact(float(text)) if re.match(NUMBER, text) else text.casefold()


def plain_values(column: Column, spellings: pa.Array) -> list[str | None]:
    """With numbers read as the column writes them. None is missing."""
    known = pc.if_else(is_missing(spellings, may_be_codes=False), None, spellings)
    return [text and plain_spelling(text) for text in pc.coalesce(plainly(column, known), known).to_pylist()]
