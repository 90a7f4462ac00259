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
IS_YES = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
NO_ANSWERS = {"unknown", "missing", "error", "-", "--", "."}
MAX_CLASSES = 100
MAX_SPELLINGS = 10 * MAX_CLASSES
BLANK = "(blank)"  # how an option names an empty cell


def plain_spelling(text: str) -> str:
    """Returns the spelling by which a value is compared: `Yes` is `yes`, and `1.0` is `1`."""
    text = text.strip()
    if re.match(NUMBER, text):
        return exact(float(text))
    return text.casefold()


def plain_values(column: Column, spellings: pa.Array) -> list[str | None]:
    """Returns a column's distinct spellings plainly, with numbers read as it writes them. None is missing."""
    column.refuse_fault()
    known = pc.if_else(is_missing(spellings, may_be_codes=False), None, spellings)
    texts = pc.coalesce(plainly(column, known), known).to_pylist()
    return [_plain_or_none(text) for text in texts]


def _plain_or_none(text: str | None) -> str | None:
    if text is None:
        return None
    return plain_spelling(text)
