"""Reads columns as attributes: numbers or text, with missing values and stray spellings settled."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.casts import MAX_EXACT_INTEGER, as_text, first, is_numeric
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
INVISIBLE = "[\u200b\ufeff\u00ad\u200e\u200f]"
NO_BREAK_SPACE = "[\u00a0\u202f]"
MAX_EXAMPLES = 5


def read_attributes(columns: Iterable[Column], notes: Notes) -> dict[str, pa.Array]:
    """Returns the columns that can be attributes, by name, and notes those that cannot."""
    return dict(each_attribute(columns, notes))


def each_attribute(columns: Iterable[Column], notes: Notes) -> Iterator[tuple[str, pa.Array]]:
    """Like `read_attributes`, but takes a column only when the attribute before it has been dealt with."""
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
            yield name, _as_declared(column, _settled(column, notes))


def visible(text: pa.Array) -> pa.Array:
    """Returns text without the differences that no reader could see."""
    if pc.string_is_ascii(text).false_count:
        text = pc.utf8_normalize(text, "NFC")
        text = pc.replace_substring_regex(text, INVISIBLE, "")
        text = pc.replace_substring_regex(text, NO_BREAK_SPACE, " ")
    return pc.utf8_trim_whitespace(text)


def _as_declared(column: Column, values: pa.Array) -> pa.Array:
    """Returns a column's settled values as categories, if its table declares them to be."""
    if column.index not in column.table.categories:
        return values
    declared = column.table.categories[column.index]
    if declared is None:
        if pa.types.is_string(values.type):  # text is categories anyway
            return values
        return as_categories(values)

    # A category's first row shows what became of it: it may be respelled, or missing.
    order = values.take(pc.index_in(declared, column.values))
    if pa.types.is_string(declared.type) and len(declared) <= MAX_GROUPS:
        order = pc.coalesce(order, visible(declared))  # a test file or another run may have the unused ones
    return as_categories(values, order)


def _settled(column: Column, notes: Notes) -> pa.Array:
    if is_numeric(column.values.type):
        return _settled_numbers(column, column.values)

    # Each spelling is judged once, however many rows have it.
    encoded = as_text(column).dictionary_encode()
    rows = encoded.indices
    spellings = visible(encoded.dictionary)
    counts = np.bincount(rows.drop_null(), minlength=len(spellings))
    missing = _missing_or_refused(column, spellings, counts=counts, notes=notes)
    spellings = pc.if_else(missing, None, spellings)

    numbers = _numbers_among(column, spellings, notes)
    is_number = pc.if_else(missing, None, numbers.is_valid())
    if is_number.true_count and not is_number.false_count and column.untyped:
        return _settled_numbers(column, numbers.cast(pa.float64()).take(rows))
    if _has_few_words(is_number, counts):
        _note_word_among_numbers(column, first(pc.invert(is_number).take(rows)), notes)

    if conventions.current().keep_spellings:
        return pc.if_else(missing, None, encoded.dictionary).take(rows)
    spellings = as_written(column.table, spellings)
    return _with_spellings_merged(column, spellings, counts=counts, notes=notes).take(rows)


def _settled_numbers(column: Column, values: pa.Array) -> pa.Array:
    """Returns integers if all are whole, and else floats, with null for those that are missing."""
    numbers = values.cast(pa.float64(), safe=False)
    missing_codes = [float(word) for word in conventions.current().missing if re.match(NUMBER, word)]
    if missing_codes:  # however -9 is spelled
        numbers = pc.if_else(pc.is_in(numbers, pa.array(missing_codes)), None, numbers)
    infinite = pc.is_inf(numbers)
    if infinite.true_count:
        raise column.table.fault(
            first(infinite), f"{column.name} is infinite. Give a number, or leave it empty."
        )
    numbers = pc.if_else(pc.is_nan(numbers), None, numbers)
    numbers = pc.add(numbers, 0.0)  # turns -0 into 0

    if (pc.max(pc.abs(numbers)).as_py() or 0) > MAX_EXACT_INTEGER:
        if pa.types.is_integer(values.type):  # codes, which a float would round
            return values.cast(pa.string())
        return numbers
    if pc.all(pc.equal(numbers, pc.floor(numbers))).as_py():
        return numbers.cast(pa.int64())
    return numbers


def _missing_or_refused(
    column: Column, spellings: pa.Array, *, counts: NDArray[np.int64], notes: Notes
) -> pa.Array:
    """Flags and notes the spellings that mean a missing value, or a refusal to answer."""
    missing = is_missing(spellings)
    words = [word for word in pc.unique(spellings.filter(missing)).to_pylist() if word]
    if words:
        notes.add(f"{column.where}: {listing(map(repr, words))} was read as missing.")

    refused = pc.and_not(find_refusals(column.name, spellings), missing)
    if refused.true_count:
        rows = counted(_count_rows(refused, counts), "row")
        wordings = [f'"{wording}"' for wording in pc.unique(spellings.filter(refused)).to_pylist()]
        notes.add(
            f"{column.where}: a refusal to answer was read as missing in {rows}:"
            f" {listing(wordings, MAX_EXAMPLES)}.",
            advice=f"To keep one as a group, give it to {option('not_missing')}.",
        )
    return pc.or_(missing, refused)


def _numbers_among(column: Column, spellings: pa.Array, notes: Notes) -> pa.Array:
    """Returns the spellings that are numbers as Python writes them, with null for the others."""
    none = pa.nulls(len(spellings), pa.string())
    if column.index in column.table.categories or pc.match_substring_regex(spellings, CODE).true_count:
        return none
    if not column.untyped:
        return pc.if_else(pc.match_substring_regex(spellings, NUMBER), spellings, None)
    try:
        return plainly(column, spellings)
    except EvenhandError as doubt:  # the column may never be asked about, so this stops nothing
        notes.add(
            f"{column.where} is read as text, since its numbers are in doubt: {personal(doubt.lines[0])}"
        )
        return none


def _has_few_words(is_number: pa.Array, counts: NDArray[np.int64]) -> bool:
    """Says whether a column has words, though most of its spellings or most of its rows are numbers."""
    if not is_number.false_count:
        return False
    if is_number.true_count > is_number.false_count:
        return True
    return _count_rows(is_number, counts) > _count_rows(pc.invert(is_number), counts)


def _count_rows(flagged_spellings: pa.Array, counts: NDArray[np.int64]) -> int:
    return int(counts[flagged_spellings.fill_null(False).to_numpy(zero_copy_only=False)].sum())


def _note_word_among_numbers(column: Column, row: int, notes: Notes) -> None:
    example = personal(shortened(str(column.values[row])))
    advice = "To bin it, make it a column of numbers."
    if column.untyped:
        advice = f"To bin it, fix that or give it to {option('missing')}."
    notes.add(
        f"{column.where} is read as text, since {example} on {column.table.place(row)} is not a number.",
        advice=advice,
    )


def _with_spellings_merged(
    column: Column, spellings: pa.Array, *, counts: NDArray[np.int64], notes: Notes
) -> pa.Array:
    """Replaces each spelling by the commonest of those that differ from it only in letter case or width."""
    if pc.count_distinct(spellings).as_py() > MAX_GROUPS:  # names or codes, not categories
        return spellings
    totals: Counter[str] = Counter()
    for spelling, count in zip(spellings.to_pylist(), counts, strict=True):
        if spelling is not None:
            totals[spelling] += count
    variants: dict[str, list[str]] = defaultdict(list)  # the commonest first
    for spelling, _ in totals.most_common():
        variants[unicodedata.normalize("NFKC", spelling).casefold()].append(spelling)
    _note_full_stops(column, variants, notes)

    commonest = {}
    merges = []
    for alike in variants.values():
        commonest.update(dict.fromkeys(alike, alike[0]))
        if len(alike) > 1:
            merges.append(f"{' and '.join(map(repr, alike))} as {alike[0]!r}")
    if not merges:
        return spellings
    notes.add(
        f"{column.where}: spellings of one value were merged: {personal(listing(merges, MAX_EXAMPLES))}."
    )
    return pa.array([commonest.get(spelling) for spelling in spellings.to_pylist()], pa.string())


def _note_full_stops(column: Column, variants: dict[str, list[str]], notes: Notes) -> None:
    pairs = []
    for folded, alike in variants.items():
        if folded.endswith(".") and folded[:-1] in variants:
            pairs.append(f"{alike[0]!r} and {variants[folded[:-1]][0]!r}")
    if pairs:
        notes.add(
            f"{column.where}: {personal(listing(pairs, MAX_EXAMPLES))} differ only by a full stop, and are"
            " kept apart.",
            advice=f"If they are one value, join them with {option('merge')}.",
        )
