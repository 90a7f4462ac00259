"""Columns cast on purpose: to ids, or to numbers. What does not fit is refused, with its place."""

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

TOTALS = ("total", "totals", "grand total")


def first(flags: pa.Array) -> int:
    """The first row that is flagged, or -1."""
    return int(pc.indices_nonzero(flags)[0].as_py()) if flags.true_count else -1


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
    ids = as_written(column.table, as_text(column))
    blank = pc.or_kleene(ids.is_null(), pc.invert(pc.binary_length(ids).cast(pa.bool_())))
    if (row := first(blank)) >= 0:
        raise column.table.fault(row, f"the {role} is empty. Fill it in, or remove the row.")
    return ids


def as_unique_ids(column: Column) -> pa.Array:
    ids = as_ids(column, "id")
    if column.table.untyped and str(ids[-1]).casefold() in TOTALS:
        raise column.table.fault(len(ids) - 1, f'"{ids[-1]}" looks like a row of totals. Remove it.')
    if column.table.untyped and (row := first(pc.equal(ids, column.name))) >= 0:
        raise column.table.fault(row, "this looks like a header. Keep one header, on the first line.")
    if pc.count_distinct(ids).as_py() == len(ids):
        return ids
    codes = ids.dictionary_encode().indices.to_numpy()
    row = int(np.argmax(codes != np.arange(len(ids))))
    raise column.table.fault(
        row,
        f'the id "{ids[row]}" is also on {column.table.place(int(codes[row]))}. Keep one row for each id, or'
        f" choose another column with {option('id')}.",
    )


def as_numbers(column: Column, role: str, remedy: str, *, allow_blank: bool = False) -> Floats:
    """Finite numbers, with NaN for blanks where those are allowed."""
    values = column.values
    if not is_numeric(values.type) and not pa.types.is_boolean(values.type):
        text = pc.utf8_trim_whitespace(as_text(column))
        if conventions.current().missing or pc.match_substring_regex(text, NUMBER).false_count:
            text = pc.if_else(is_missing(text, may_be_codes=False), None, text)
        values = plainly(column, text)
        if (row := first(pc.and_(values.is_null(), text.is_valid()))) >= 0:
            raise column.table.fault(row, f'the {role} "{text[row]}" is not a number. {remedy}')
    numbers: Floats = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    faults = np.isinf(numbers) if allow_blank else ~np.isfinite(numbers)
    if faults.any():
        row = int(faults.argmax())
        written = str(column.values[row]).strip() if column.table.untyped else ""
        absent = f'"{written}" is not a number' if written else "is empty"
        raise column.table.fault(
            row, f"the {role} {'is infinite' if np.isinf(numbers[row]) else absent}. {remedy}"
        )
    return numbers


def as_weights(column: Column) -> Floats:
    remedy = f"Fix it, or choose another column with {option('weight')}."
    weights = as_numbers(column, "weight", remedy)
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise column.table.fault(row, f"the weight {column.values[row]} is negative. {remedy}")
    return weights
