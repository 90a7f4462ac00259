"""Times, as numbers or as dates in the usual spellings. Only their order matters."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats

YEAR_LAST = (
    r"^(?P<a>[0-9]{1,2})(?P<mark>[/.-]) ?(?P<b>[0-9]{1,2})[/.-] ?(?P<year>[0-9]{4}|[0-9]{2})\b,?(?P<rest>.*)$"
)
FIRST = {"d": "day", "m": "month", "y": "year"}
YEAR_FIRST = r"^([0-9]{4})[/.年-] ?([0-9]{1,2})[/.月-] ?([0-9]{1,2})日?"
MONTHS = "(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE = rf"[0-9][/.年-] ?[0-9]{{1,2}}[/.月-] ?[0-9]|[0-9]T[0-9]|{MONTHS}"
# With a day, a month and a year, since the loosest form would fill in a missing part from today's date.
WHOLE = (
    rf"^[0-9]{{4}}-[0-9]+-[0-9]|^[0-9]{{8}}T|[0-9].*({MONTHS}).*[0-9]{{2}}"
    rf"|({MONTHS})[^0-9]*[0-9]+[^0-9:]+[0-9]"
)
NO_NUMBER = r"^(0[0-9]{3}(19|20)[0-9]{2}|0[0-9]\.(19|20)[0-9]{2})$"  # 01022024, or 02.2024
# Fixed forms first, since the last looks at one value at a time.
FORMS = ("ISO8601", "%Y-%m-%d %I:%M %p", "%Y-%m-%d %I:%M:%S %p", "mixed")


def as_times(column: Column, remedy: str) -> Floats:
    values = column.values
    if pa.types.is_string(values.type) and pc.match_substring_regex(values[:1], DATE).true_count:
        values = _dates(column, remedy)
    elif (
        pa.types.is_string(values.type)
        and (row := casts.first(pc.match_substring_regex(values, NO_NUMBER))) >= 0
    ):
        raise column.table.fault(
            row, f'the time "{values[row]}" looks like a date, with its year last. Write it like 2024-03-31.'
        )
    if not pa.types.is_temporal(values.type):
        return casts.as_numbers(column, "time", remedy)
    if (row := casts.first(values.is_null())) >= 0:
        raise column.table.fault(row, f"the time is empty. {remedy}")
    ticks = values.view(pa.int32() if values.type.bit_width == 32 else pa.int64()).to_numpy()
    return np.asarray(ticks - ticks.min(), float)


def _dates(column: Column, remedy: str) -> pa.Array:
    import pandas as pd

    encoded = column.values.fill_null("").dictionary_encode()
    text = pc.utf8_normalize(pc.utf8_trim_whitespace(encoded.dictionary), "NFKC")
    # pandas would take GMT+2 as POSIX does, for two hours behind.
    text = pc.replace_substring_regex(text, r" ?(?:UTC|GMT)(?:$|([+-][0-9:]+)( \(.*\))?$)", r"\1")
    text = _year_first(column, text, encoded.indices)
    dated = pc.replace_substring_regex(text, r"[ ,][0-9]+:[0-9][0-9:.]*( ?[AaPp][Mm])?( ?[+-][0-9:]+)?", "")
    waiting: Any = pc.if_else(pc.match_substring_regex(dated, WHOLE), text, None).to_pandas().dropna()
    moments = np.full(len(text), np.datetime64("NaT"), "datetime64[us]")
    for form in FORMS:
        with warnings.catch_warnings(action="error"), suppress(Warning, ValueError):  # as at a zone like EST
            parsed = pd.to_datetime(waiting, format=form, utc=True, errors="coerce").dropna()
            moments[parsed.index] = parsed.dt.tz_localize(None).to_numpy("datetime64[us]")
            waiting = waiting.drop(parsed.index)
    times = pa.array(moments).take(encoded.indices)
    if (row := casts.first(times.is_null())) >= 0:
        raise column.table.fault(
            row,
            f'the time "{column.values[row]}" is no whole date in figures, like 2024-03-31 14:05, or in'
            f" English. {remedy}",
        )
    return times


def _year_first(column: Column, text: pa.Array, rows: pa.Array) -> pa.Array:
    parts = pc.extract_regex(text, YEAR_LAST)
    text = pc.replace_substring_regex(text, YEAR_FIRST, r"\1-\2-\3")
    if parts.null_count == len(parts):
        return text
    a, mark, b, year, rest = (pc.struct_field(parts, place) for place in range(5))
    first, second = (side.cast(pa.int8()) for side in (a, b))
    shown = [order for order, days in (("dmy", first), ("mdy", second)) if pc.max(days).as_py() > 12]
    dotted = not pc.equal(mark, ".").false_count
    order: str | None = conventions.current().dates or next(iter(shown), "dmy" if dotted else None)
    if order is None and (row := casts.first(pc.not_equal(first, second).take(rows))) >= 0:
        raise column.table.fault(
            row,
            f'in "{column.values[row]}" the day or the month may come first. Give {option("dates", "dmy")} or mdy.',
        )
    short = pc.max(pc.utf8_length(year)).as_py() == 2 and pc.max(year).as_py() <= "31"
    if short and order == "dmy" and not (dotted or conventions.current().dates):
        raise column.table.fault(
            0,
            f'in "{column.values[0]}" the day or the year may come first. Give {option("dates", "dmy")} or ymd.',
        )
    if order == "ymd":
        a, year = year, a
    day, month = (b, a) if order == "mdy" else (a, b)
    if (row := casts.first(pc.greater(month.cast(pa.int8()), 12).take(rows))) >= 0:
        raise column.table.fault(
            row,
            f'"{column.values[row]}" is no date in the order {order}. Write all dates alike, or give'
            f" {option('dates')}.",
        )
    column.table.note(column, f"dates were read with the {FIRST[(order or 'd')[0]]} first.")
    century = pc.if_else(pc.equal(pc.utf8_length(year), 4), "", pc.if_else(pc.less(year, "69"), "20", "19"))
    return pc.coalesce(pc.binary_join_element_wise(century, year, "-", month, "-", day, rest, ""), text)
