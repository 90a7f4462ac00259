"""Columns as attributes: numbers or text, with missing values and stray spellings settled."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.casts import NUMBER, as_text, first, is_numeric
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.values import MISSING, MOST_GROUPS
from evenhand_warehouse.wording import personal

MISSING_WORDS = ("", "n/a", "#n/a", "null", "nan", "?", MISSING)
CODE = r"^[+-]?(0[0-9]|[0-9]{16,}$)"  # a leading zero, or more digits than a float can hold


def read_attributes(columns: Iterable[Column], notes: list[str]) -> dict[str, pa.Array]:
    attributes: dict[str, pa.Array] = {}
    for column in columns:
        name = "id_attribute" if column.name.casefold() == "id" else column.name
        if not name:
            notes.append(f"{column.table.name}: a column without a name was left out.")
        elif name.casefold() in map(str.casefold, attributes):
            notes.append(f"{column.where}: the name is repeated, so only the first such column is used.")
        elif pa.types.is_nested(column.values.type):
            notes.append(f"{column.where} holds lists or records, so it was left out.")
        else:
            attributes[name] = _numbers(column) if is_numeric(column.values.type) else _text(column, notes)
    return attributes


def _numbers(column: Column, values: pa.Array | None = None) -> pa.Array:
    values = column.values if values is None else values
    numbers = values.cast(pa.float64(), safe=False)
    if (row := first(pc.is_inf(numbers))) >= 0:
        raise column.table.fault(row, f"{column.name} is infinite. Give a number, or leave it empty.")
    numbers = pc.add(pc.if_else(pc.is_nan(numbers), None, numbers), 0.0)  # adding 0 turns -0 into 0
    if (pc.max(pc.abs(numbers)).as_py() or 0) > 2**53:
        return values.cast(pa.string()) if pa.types.is_integer(values.type) else numbers
    return numbers.cast(pa.int64()) if pc.all(pc.equal(numbers, pc.floor(numbers))).as_py() else numbers


def _text(column: Column, notes: list[str]) -> pa.Array:
    # Each spelling is judged once, however many rows have it.
    encoded = as_text(column).dictionary_encode()
    spellings = pc.utf8_normalize(pc.utf8_trim_whitespace(encoded.dictionary), "NFC")
    spellings = pc.replace_substring_regex(spellings, "[\u00a0\u202f]", " ")  # no-break spaces look the same
    missing = is_missing(spellings)
    if words := [word for word in pc.unique(spellings.filter(missing)).to_pylist() if word]:
        notes.append(f"{column.where}: {listing(map(repr, words))} was read as missing.")
    spellings = pc.if_else(missing, None, spellings)

    if column.table.untyped:
        numeric = pc.match_substring_regex(spellings, NUMBER)
        if numeric.true_count and not pc.match_substring_regex(spellings, CODE).true_count:
            if not numeric.false_count:
                return _numbers(column, spellings.cast(pa.float64()).take(encoded.indices))
            if numeric.true_count > numeric.false_count:
                row = first(pc.invert(numeric).take(encoded.indices))
                notes.append(
                    f"{column.where} is read as text, since {personal(column.values[row])} on"
                    f" {column.table.place(row)} is not a number. Fix that to bin it."
                )
    return _one_spelling(column, spellings.take(encoded.indices), notes)


def is_missing(spellings: pa.Array) -> pa.Array:
    """Of a column's distinct spellings."""
    missing = pc.is_in(pc.utf8_lower(spellings), pa.array(MISSING_WORDS))
    return missing if _has_codes_like_na(spellings) else pc.or_(missing, pc.equal(spellings, "NA"))


def _has_codes_like_na(spellings: pa.Array) -> bool:
    """NA is Namibia, or North America, among other pairs of capitals."""
    others = spellings.filter(pc.not_equal(spellings, "NA"))
    pairs = pc.match_substring_regex(others, "^[A-Z]{2}$")
    return bool(pairs.true_count and pairs.true_count >= pairs.false_count / 2)


def _one_spelling(column: Column, values: pa.Array, notes: list[str]) -> pa.Array:
    counts = values.drop_null().value_counts()
    if len(counts) > MOST_GROUPS:  # names or codes, not categories
        return values
    alike: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(counts.to_pylist(), key=lambda entry: -entry["counts"]):
        alike[entry["values"].casefold()].append(entry["values"])
    merged = [" and ".join(map(repr, same)) + f" as {same[0]!r}" for same in alike.values() if len(same) > 1]
    if not merged:
        return values
    notes.append(f"{column.where}: spellings of one value were merged: {personal(listing(merged, 5))}.")
    written = pa.array([spelling for same in alike.values() for spelling in same])
    return pa.array([same[0] for same in alike.values() for _ in same]).take(pc.index_in(values, written))
