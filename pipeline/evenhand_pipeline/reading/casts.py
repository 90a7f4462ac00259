"""Columns cast on purpose: to ids, or to numbers. What does not fit is refused, with its place."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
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
    ids = as_text(column)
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
        " choose another column with --id.",
    )


def as_numbers(column: Column, role: str, remedy: str, *, allow_blank: bool = False) -> Floats:
    """Finite numbers, with NaN for blanks where those are allowed."""
    values = column.values
    if not is_numeric(values.type) and not pa.types.is_boolean(values.type):
        text = pc.utf8_trim_whitespace(as_text(column))
        values = pc.if_else(pc.equal(text, ""), None, text)
        if (row := first(pc.invert(pc.match_substring_regex(values, NUMBER)))) >= 0:
            hint = " Write it with a decimal point and no separators." if "," in str(values[row]) else ""
            raise column.table.fault(row, f'the {role} "{values[row]}" is not a number.{hint} {remedy}')
    numbers: Floats = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    faults = np.isinf(numbers) if allow_blank else ~np.isfinite(numbers)
    if faults.any():
        row = int(faults.argmax())
        raise column.table.fault(
            row, f"the {role} is {'infinite' if np.isinf(numbers[row]) else 'empty'}. {remedy}"
        )
    return numbers


def as_weights(column: Column) -> Floats:
    remedy = "Fix it, or choose another column with --weight."
    weights = as_numbers(column, "weight", remedy)
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise column.table.fault(row, f"the weight {column.values[row]} is negative. {remedy}")
    return weights


def as_times(column: Column, remedy: str) -> Floats:
    """Numbers in the order of the times: from numbers, or from ISO dates."""
    values = column.values
    if pa.types.is_string(values.type) and len(values) and not re.match(NUMBER, values[0].as_py() or "0"):
        import pandas as pd

        parsed = pd.to_datetime(
            values.to_pandas().str.removesuffix(" UTC"), format="ISO8601", utc=True, errors="coerce"
        )
        if (row := first(pa.array(parsed.isna()))) >= 0:
            raise column.table.fault(
                row, f'the time "{values[row]}" is no number, nor a date like 2024-03-31 14:05. {remedy}'
            )
        values = pa.array(parsed)
    if not pa.types.is_temporal(values.type):
        return as_numbers(column, "time", remedy)
    if (row := first(values.is_null())) >= 0:
        raise column.table.fault(row, f"the time is empty. {remedy}")
    ticks = values.view(pa.int32() if values.type.bit_width == 32 else pa.int64()).to_numpy()
    return np.asarray(ticks - ticks.min(), float)
