"""Reads times, as numbers or as dates in the usual spellings. Only their order matters.

pandas parses the dates. It would guess where the day, the month and the year might be confused, or one is
absent, so those cases are first settled for the whole column, or refused.
"""

import warnings
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats

MONTHS = "(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
LIKE_A_DATE = rf"[0-9][/.年-] ?[0-9]{{1,2}}[/.月-] ?[0-9]|[0-9]T[0-9]|{MONTHS}"
LIKE_A_NUMBER = r"^(0[0-9]{3}(19|20)[0-9]{2}|0[0-9]\.(19|20)[0-9]{2})$"  # 01022024, or 02.2024
YEAR_FIRST = r"^([0-9]{4})[/.年-] ?([0-9]{1,2})[/.月-] ?([0-9]{1,2})日?"
THREE_FIGURES = (
    r"^(?P<first>[0-9]{1,2})(?P<mark>[/.-]) ?(?P<second>[0-9]{1,2})[/.-] ?(?P<third>[0-9]{4}|[0-9]{2})\b"
    r",?(?P<rest>.*)$"
)
TIME_OF_DAY = r"[ ,][0-9]+:[0-9][0-9:.]*( ?[AaPp][Mm])?( ?[+-][0-9:]+)?"
WITH_DAY_MONTH_AND_YEAR = (
    rf"^[0-9]{{4}}-[0-9]+-[0-9]|^[0-9]{{8}}T|[0-9].*({MONTHS}).*[0-9]{{2}}"
    rf"|({MONTHS})[^0-9]*[0-9]+[^0-9:]+[0-9]"
)
NAMED_UTC = r" ?(?:UTC|GMT)(?:$|([+-][0-9:]+)( \(.*\))?$)"
# Unless it is told one of these formats, pandas takes twenty times as long over a twelve-hour clock.
TWELVE_HOUR_FORMATS = {
    r"^[0-9-]+ (0?[1-9]|1[0-2]):[0-9]+ [AP]M$": "%Y-%m-%d %I:%M %p",
    r"^[0-9-]+ (0?[1-9]|1[0-2]):[0-9]+:[0-9]+ [AP]M$": "%Y-%m-%d %I:%M:%S %p",
}
FIRST_PARTS = {"dmy": "day", "mdy": "month", "ymd": "year"}
FIRST_YEAR_OF_1900S = "69"  # of years in two digits, as POSIX has it


class Figures(NamedTuple):
    """The parts of dates such as 01/02/2024 14:05, as text. They are null for dates in other spellings."""

    first: pa.Array
    mark: pa.Array
    second: pa.Array
    third: pa.Array
    rest: pa.Array


def as_times(column: Column, remedy: str) -> Floats:
    """Returns numbers that are in the order of the column's times. `remedy` ends a refusal."""
    values = column.values
    if pa.types.is_string(values.type):
        if pc.match_substring_regex(values[:1], LIKE_A_DATE).true_count:
            values = _parse_dates(column, remedy)
        else:
            _refuse_dates_like_numbers(column)
    if not pa.types.is_temporal(values.type):
        return casts.as_numbers(column, "time", remedy)
    if values.null_count:
        raise column.table.fault(casts.first(values.is_null()), f"the time is empty. {remedy}")
    integer_type = pa.int32() if values.type.bit_width == 32 else pa.int64()
    ticks = values.view(integer_type).to_numpy()
    return np.asarray(ticks - ticks.min(), float)


def _refuse_dates_like_numbers(column: Column) -> None:
    row = casts.first(pc.match_substring_regex(column.values, LIKE_A_NUMBER))
    if row >= 0:
        raise column.table.fault(
            row,
            f'the time "{column.values[row]}" looks like a date, with its year last. Write it like'
            " 2024-03-31.",
        )


def _parse_dates(column: Column, remedy: str) -> pa.Array:
    import pandas as pd

    encoded = column.values.fill_null("").dictionary_encode()
    text = pc.utf8_normalize(pc.utf8_trim_whitespace(encoded.dictionary), "NFKC")
    text = pc.replace_substring_regex(text, NAMED_UTC, r"\1")  # pandas takes GMT+2 for two hours behind
    text = _with_year_first(column, text, encoded.indices)
    days = pc.replace_substring_regex(text, TIME_OF_DAY, "")
    text = pc.if_else(pc.match_substring_regex(days, WITH_DAY_MONTH_AND_YEAR), text, None)

    moments = pa.nulls(len(text), pa.timestamp("us"))
    # pandas 2 only warns of a zone that it does not know, such as EST.
    with warnings.catch_warnings(action="error"), suppress(Warning, ValueError):
        parsed = pd.to_datetime(text.to_pandas(), format=_format_of(text), utc=True, errors="coerce")
        moments = pa.array(parsed.dt.tz_localize(None).to_numpy("datetime64[us]"))
    times = moments.take(encoded.indices)
    if times.null_count:
        row = casts.first(times.is_null())
        raise column.table.fault(
            row,
            f'the time "{column.values[row]}" is no whole date in figures, like 2024-03-31 14:05, or in'
            f" English. {remedy}",
        )
    return times


def _format_of(text: pa.Array) -> str:
    for pattern, time_format in TWELVE_HOUR_FORMATS.items():
        if not pc.match_substring_regex(text, pattern).false_count:
            return time_format
    return "mixed"


def _with_year_first(column: Column, text: pa.Array, rows: pa.Array) -> pa.Array:
    """Writes dates in figures as 2024-3-31. `rows` has each row's index among the distinct `text`."""
    extracted = pc.extract_regex(text, THREE_FIGURES)
    text = pc.replace_substring_regex(text, YEAR_FIRST, r"\1-\2-\3")
    if extracted.null_count == len(extracted):
        return text
    figures = Figures(*extracted.flatten())
    order = _order_of(column, figures, rows)
    parts = dict(zip(order, (figures.first, figures.second, figures.third), strict=True))

    row = casts.first(pc.greater(parts["m"].cast(pa.int8()), 12).take(rows))
    if row >= 0:
        raise column.table.fault(
            row,
            f'"{column.values[row]}" is no date in the order {order}. Write all dates alike, or give'
            f" {option('dates')}.",
        )
    column.table.note(column, f"dates were read with the {FIRST_PARTS[order]} first.")
    century = pc.if_else(pc.less(parts["y"], FIRST_YEAR_OF_1900S), "20", "19")
    century = pc.if_else(pc.equal(pc.utf8_length(parts["y"]), 4), "", century)
    reordered = pc.binary_join_element_wise(
        century, parts["y"], "-", parts["m"], "-", parts["d"], figures.rest, ""
    )
    return pc.coalesce(reordered, text)


def _order_of(column: Column, figures: Figures, rows: pa.Array) -> str:
    """Returns the order that was asked for, or the one that the dates show, and refuses any doubt."""
    if asked := conventions.current().dates:
        return asked
    first = figures.first.cast(pa.int8())
    second = figures.second.cast(pa.int8())
    dotted = not pc.equal(figures.mark, ".").false_count

    if pc.max(first).as_py() > 12:
        third_may_be_day = pc.max(pc.utf8_length(figures.third)).as_py() == 2
        if third_may_be_day and pc.max(figures.third).as_py() <= "31" and not dotted:
            raise column.table.fault(
                0,
                f'in "{column.values[0]}" the day or the year may come first. Give {option("dates", "dmy")}'
                f" or {option('dates', 'ymd')}.",
            )
        return "dmy"
    if pc.max(second).as_py() > 12:
        return "mdy"
    row = casts.first(pc.not_equal(first, second).take(rows))
    if row >= 0 and not dotted:
        raise column.table.fault(
            row,
            f'in "{column.values[row]}" the day or the month may come first. Give {option("dates", "dmy")}'
            f" or {option('dates', 'mdy')}.",
        )
    return "dmy"
