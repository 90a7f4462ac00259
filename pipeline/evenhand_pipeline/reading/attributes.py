"""Columns as attributes: numbers or text, with missing values and stray spellings settled."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.casts import as_text, first, is_numeric
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.numbers import NUMBER, as_written, plainly
from evenhand_pipeline.reading.refusals import find_refusals
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.categories import as_categories
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.values import MAX_GROUPS
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.wording import counted, personal

# A leading zero, more digits than a float can hold, or what is more likely a grade or a label than a loss.
CODE = r"^[+-]?([0０]\p{Nd}|[0-9]{16,}$|([0-9] ?){16,}$)|^\([0-9]+\)$|^[0-9]+-$|[²³¹]"


def read_attributes(columns: Iterable[Column], notes: Notes) -> dict[str, pa.Array]:
    attributes: dict[str, pa.Array] = {}
    seen: set[str] = set()
    for column in columns:
        name = "id_attribute" if column.name.casefold() == "id" else column.name
        if not name:
            notes.add(f"{column.table.name}: a column or index without a name was left out.")
        elif name.casefold() in seen:
            notes.add(f"{column.where}: the name is repeated, so only the first such column is used.")
        elif pa.types.is_nested(column.values.type):
            notes.add(f"{column.where} holds lists or records, so it was left out.")
        else:
            seen.add(name.casefold())
            values = _numbers(column) if is_numeric(column.values.type) else _text(column, notes)
            attributes[name] = _as_declared(column, values)
    return attributes


def _as_declared(column: Column, values: pa.Array) -> pa.Array:
    """Returns a column's settled values as categories, if its table declares them to be."""
    if column.index not in column.table.categories:
        return values
    declared = column.table.categories[column.index]
    if declared is None:
        return values if pa.types.is_string(values.type) else as_categories(values)  # text is one anyway

    # A category's first row shows what became of it: it may be respelled, or missing.
    order = values.take(pc.index_in(declared, column.values))
    if pa.types.is_string(declared.type) and len(declared) <= MAX_GROUPS:
        order = pc.coalesce(order, visible(declared))  # a test file or another run may have the unused ones
    return as_categories(values, order)


def _numbers(column: Column, values: pa.Array | None = None) -> pa.Array:
    values = column.values if values is None else values
    numbers = values.cast(pa.float64(), safe=False)
    if codes := [float(word) for word in conventions.current().missing if re.match(NUMBER, word)]:
        numbers = pc.if_else(pc.is_in(numbers, pa.array(codes)), None, numbers)  # however -9 is spelled
    if (row := first(pc.is_inf(numbers))) >= 0:
        raise column.table.fault(row, f"{column.name} is infinite. Give a number, or leave it empty.")
    numbers = pc.add(pc.if_else(pc.is_nan(numbers), None, numbers), 0.0)  # adding 0 turns -0 into 0
    if (pc.max(pc.abs(numbers)).as_py() or 0) > 2**53:
        return values.cast(pa.string()) if pa.types.is_integer(values.type) else numbers
    return numbers.cast(pa.int64()) if pc.all(pc.equal(numbers, pc.floor(numbers))).as_py() else numbers


def _text(column: Column, notes: Notes) -> pa.Array:
    # Each spelling is judged once, however many rows have it.
    encoded = as_text(column).dictionary_encode()
    spellings, exactly = visible(encoded.dictionary), conventions.current().keep_spellings
    missing = is_missing(spellings)
    if words := [word for word in pc.unique(spellings.filter(missing)).to_pylist() if word]:
        notes.add(f"{column.where}: {listing(map(repr, words))} was read as missing.")
    refusals = pc.and_not(find_refusals(column.name, spellings), missing)
    if refusals.true_count:
        rows = refusals.take(encoded.indices).true_count
        notes.add(_note_of_refusals(column, spellings.filter(refusals), rows))
        missing = pc.or_(missing, refusals)
    spellings = pc.if_else(missing, None, spellings)

    if column.table.untyped and not pc.match_substring_regex(spellings, CODE).true_count:
        try:
            numbers = plainly(column, spellings)
        except EvenhandError as doubt:  # it may never be asked about, so it stops nothing
            notes.add(f"{column.where} is read as text, since its numbers are in doubt: {personal(doubt)}")
            numbers = pa.nulls(len(spellings), pa.string())
        numeric = pc.if_else(missing, None, numbers.is_valid())
        if numeric.true_count and not numeric.false_count:
            return _numbers(column, numbers.cast(pa.float64()).take(encoded.indices))
        if numeric.true_count > numeric.false_count:
            row = first(pc.invert(numeric).take(encoded.indices))
            example = personal(shortened(str(column.values[row])))
            notes.add(
                f"{column.where} is read as text, since {example} on"
                f" {column.table.place(row)} is not a number. To bin it, fix that or give it to"
                f" {option('missing')}."
            )
    if exactly:
        return pc.if_else(missing, None, encoded.dictionary).take(encoded.indices)
    counts = np.bincount(encoded.indices.drop_null(), minlength=len(spellings))
    return _one_spelling(column, as_written(column.table, spellings), counts, notes).take(encoded.indices)


def _note_of_refusals(column: Column, refusals: pa.Array, rows: int) -> str:
    wordings = listing([f'"{wording}"' for wording in pc.unique(refusals).to_pylist()], 5)
    return (
        f"{column.where}: a refusal to answer was read as missing in {counted(rows, 'row')}: {wordings}."
        f" To keep one as a group, give it to {option('not_missing')}."
    )


def visible(text: pa.Array) -> pa.Array:
    """Without the differences that no reader could see."""
    if pc.string_is_ascii(text).false_count:
        text = pc.replace_substring_regex(
            pc.utf8_normalize(text, "NFC"), "[\u200b\ufeff\u00ad\u200e\u200f]", ""
        )
        text = pc.replace_substring_regex(text, "[\u00a0\u202f]", " ")
    return pc.utf8_trim_whitespace(text)


def _one_spelling(column: Column, values: pa.Array, counts: Any, notes: Notes) -> pa.Array:
    if pc.count_distinct(values).as_py() > MAX_GROUPS:  # names or codes, not categories
        return values
    totals, alike = Counter[str](), defaultdict[str, list[str]](list)
    for spelling, count in zip(values.to_pylist(), counts, strict=True):
        totals.update({} if spelling is None else {spelling: count})
    for spelling, _ in totals.most_common():
        alike[unicodedata.normalize("NFKC", spelling).casefold()].append(spelling)
    if stopped := [
        f"{same[0]!r} and {alike[key[:-1]][0]!r}"
        for key, same in alike.items()
        if key.endswith(".") and key[:-1] in alike
    ]:
        notes.add(
            f"{column.where}: {personal(listing(stopped, 5))} differ only by a full stop, and are kept apart."
            f" If they are one value, join them with {option('merge')}."
        )
    merged = [" and ".join(map(repr, same)) + f" as {same[0]!r}" for same in alike.values() if len(same) > 1]
    if not merged:
        return values
    notes.add(f"{column.where}: spellings of one value were merged: {personal(listing(merged, 5))}.")
    written = pa.array([spelling for same in alike.values() for spelling in same])
    return pa.array([same[0] for same in alike.values() for _ in same]).take(pc.index_in(values, written))
