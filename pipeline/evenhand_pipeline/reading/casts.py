"""Casts columns on purpose: to ids, or to numbers. What does not fit is refused, with its place."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.numbers import NUMBER, as_written, plainly
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import personal

TOTALS = ("total", "totals", "grand total")
ROUNDED_ID = r"^[0-9]([.,][0-9]+)?[eE]\+[0-9]{2}$"  # 9.06E+17
MAX_EXACT_INTEGER = 2**53  # in floating point
KEEP_IDS_AS_TEXT = "Export the ids again, as text."


def first(flags: pa.Array) -> int:
    """Returns the first row that is flagged, or -1."""
    if not flags.true_count:
        return -1
    return int(pc.indices_nonzero(flags)[0].as_py())


def is_numeric(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def as_text(column: Column) -> pa.Array:
    values = column.values
    try:
        if pa.types.is_floating(values.type):
            values = pc.if_else(pc.is_nan(values), None, values)
            # pandas turns whole numbers into floats, and 1e+15 is not the id that was meant.
            if pc.all(pc.equal(values, pc.floor(values))).as_py():
                values = values.cast(pa.int64())
        return values.cast(pa.string())
    except pa.ArrowException as error:
        raise EvenhandError(
            f"{column.where}: values of type {values.type} cannot be used. Make them text."
        ) from error


def as_ids(column: Column, role: str) -> pa.Array:
    """Returns ids as they are written. `role` is what a message calls one, such as "source"."""
    column.refuse_fault()
    ids = as_written(column.table, as_text(column))
    blank = pc.equal(pc.binary_length(ids), 0).fill_null(True)
    if blank.true_count:
        raise column.table.fault(first(blank), f"the {role} is empty. Fill it in, or remove the row.")
    rounded = first_rounded_id(column, ids)
    if rounded >= 0:
        column.table.note(
            column,
            f"ids such as {personal(column.values[rounded])} on {column.table.place(rounded)} seem to have"
            " been rounded, as a spreadsheet does to long numbers, so different ids may have become one.",
            advice=KEEP_IDS_AS_TEXT,
        )
    return ids


def as_unique_ids(column: Column, *, remedy: str = "") -> pa.Array:
    """Returns ids of which none repeats. Any `remedy` ends the refusal of one that does."""
    table = column.table
    ids = as_ids(column, "id")
    if table.untyped and len(ids):
        if str(ids[-1]).casefold() in TOTALS:
            raise table.fault(len(ids) - 1, f'"{ids[-1]}" looks like a row of totals. Remove it.')
        named_like_column = pc.equal(ids, column.name)
        if named_like_column.true_count:
            raise table.fault(
                first(named_like_column), "this looks like a header. Keep one header, on the first line."
            )
    if pc.count_distinct(ids).as_py() == len(ids):
        return ids

    # Until the first repeat, each id's code is its row.
    codes = ids.dictionary_encode().indices.to_numpy()
    row = int(np.argmax(codes != np.arange(len(ids))))
    remedy = remedy or f"Keep one row for each id, or choose another column with {option('id')}."
    if pc.match_substring_regex(ids[row], ROUNDED_ID).as_py():
        remedy = f"A spreadsheet seems to have rounded it. {KEEP_IDS_AS_TEXT}"
    raise table.fault(row, f'the id "{ids[row]}" is also on {table.place(int(codes[row]))}. {remedy}')


def as_numbers(column: Column, role: str, remedy: str, *, allow_blank: bool = False) -> Floats:
    """Returns a column as finite numbers.

    Args:
        column: Numbers, booleans or text.
        role: What a message calls one value, such as "score".
        remedy: The sentence that ends a refusal.
        allow_blank: Whether a missing value is NaN, and not a fault.
    """
    column.refuse_fault()
    values = column.values
    if not is_numeric(values.type) and not pa.types.is_boolean(values.type):
        text = pc.utf8_trim_whitespace(as_text(column))
        if conventions.current().missing or pc.match_substring_regex(text, NUMBER).false_count:
            text = pc.if_else(is_missing(text, may_be_codes=False), None, text)
        values = plainly(column, text)
        row = first(pc.and_(values.is_null(), text.is_valid()))
        if row >= 0:
            raise column.table.fault(row, f'the {role} "{text[row]}" is not a number. {remedy}')

    numbers: Floats = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    faults = np.isinf(numbers) if allow_blank else ~np.isfinite(numbers)
    if faults.any():
        row = int(faults.argmax())
        raise column.table.fault(row, f"the {role} {_why_not_finite(column, row, numbers[row])}. {remedy}")
    return numbers


def as_weights(column: Column) -> Floats:
    remedy = f"Fix it, or choose another column with {option('weight')}."
    weights = as_numbers(column, "weight", remedy)
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise column.table.fault(row, f"the weight {column.values[row]} is negative. {remedy}")
    return weights


def as_survey_weights(column: Column) -> Floats:
    """Returns the weights of people, of whom some must count."""
    weights = as_weights(column)
    if not weights.any():
        raise EvenhandError(
            f"{column.where} is 0 in every row. Choose another column with {option('weight')}."
        )
    return weights


def first_rounded_id(column: Column, ids: pa.Array) -> int:
    """Returns the first row whose id a spreadsheet seems to have rounded, or -1."""
    if pa.types.is_floating(column.values.type):
        return first(pc.greater(pc.abs(column.values), float(MAX_EXACT_INTEGER)))
    # One pass over all the characters spares a search of each id.
    characters = np.frombuffer(ids.buffers()[2] or b"", np.uint8)
    if not (characters == ord("+")).any():
        return -1
    return first(pc.match_substring_regex(ids, ROUNDED_ID))


def _why_not_finite(column: Column, row: int, number: float) -> str:
    if np.isinf(number):
        return "is infinite"
    written = str(column.values[row]).strip()
    if column.table.untyped and written:
        return f'"{written}" is not a number'
    return "is empty"
