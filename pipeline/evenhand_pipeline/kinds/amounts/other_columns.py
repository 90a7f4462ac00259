"""Sorts the other columns: people's names and numbers, empty ones, and those that restate an amount."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.amounts import words
from evenhand_pipeline.reading.casts import as_text, is_numeric
from evenhand_pipeline.reading.refusals import PERSONAL_NAME, words_of_a_name
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import first_values, usable_columns
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.persons import is_a_persons_id
from evenhand_warehouse.statistics.tally import Floats

MAX_ROWS_JUDGED = 5_000
MIN_ROWS_JUDGED = 10
MAX_SPREAD_OF_A_MULTIPLE = 0.1  # of the amount's own spread, both as interquartile ranges of logarithms
MAX_BANDS = 60
MIN_SHARE_IN_ORDER = 0.98
LIKE_A_BAND = re.compile(r"[0-9]{2}[kK]\b|[0-9][,.' ]?[0-9]{3}|[£$€]")


def likely_id(data: Table, *, but: Collection[str | None]) -> Column | None:
    """Returns a column such as "Employee no" that tells every row from the others."""
    for column in usable_columns(data, but=but):
        if not _names_an_id(column.name, rows=len(data)) or column.name in data.faults:
            continue
        ids = as_text(column).fill_null("")
        if pc.count_distinct(ids).as_py() == len(ids) and not pc.equal(ids, "").true_count:
            return column
    return None


def holds_names(column: Column) -> bool:
    """Says whether a column has people's names or addresses, each of which would be a group of one."""
    firsts = first_values(column)
    if words.names_a_person(column.name):
        return bool(firsts)
    is_called_a_person = words_of_a_name(column.name) in ("employee", "person", "worker", "staff member")
    return is_called_a_person and len(firsts) > 2 and all(re.search(r"\w[ ,]+\w", name) for name in firsts)


def is_empty(column: Column) -> bool:
    values = column.values
    if values.null_count == len(values):
        return True
    return bool(pa.types.is_string(values.type) and not pc.max(pc.binary_length(values)).as_py())


def set_aside(table: Table, notes: Notes, *, but: Collection[str]) -> list[Column]:
    """Returns the columns that are to be no attributes, and notes them. Those in `but` were asked for."""
    kept = {name.casefold() for name in but}
    columns = [column for column in usable_columns(table) if column.name.casefold() not in kept]
    empty = [column for column in columns if is_empty(column) and column.name not in table.faults]
    if empty:
        notes.add(f"{table.name}: empty columns were left out: {listing(each.name for each in empty)}.")
    names = [column for column in columns if holds_names(column)]
    if names:
        notes.add(
            f"{table.name}: people's names and addresses make no groups, and were not stored:"
            f" {listing(column.name for column in names)}.",
            advice=f"To list individuals by one of those columns, give it to {option('id')}.",
        )
    return [*empty, *names]


def restating_attributes(
    attributes: Mapping[str, pa.Array],
    amounts: Sequence[Floats],
    *,
    labels: Sequence[str],
    but: Collection[str | None],
) -> list[str]:
    """Returns the attributes that only say an amount again, as yearly pay or a band of pay does.

    A grade is not among them, however closely it fixes pay: it says what the work is.

    Args:
        attributes: All of them.
        amounts: Each amount, as it was paid and as it is compared.
        labels: The names of the amounts.
        but: The names of those that were asked for.
    """
    rows = len(amounts[0])
    judged = np.linspace(0, rows - 1, min(rows, MAX_ROWS_JUDGED)).astype(np.int64)
    samples = [amount[judged] for amount in amounts]
    are_pay = any(map(words.names_pay, labels))  # beside a rate of interest, a salary describes the borrower
    restating = []
    for name, declared in attributes.items():
        if name in but or PERSONAL_NAME.fullmatch(words_of_a_name(name).replace("income", "")):
            continue
        values = without_categories(declared.take(judged))
        is_named_so = are_pay and words.names_a_band_of_pay(name)
        is_named_so |= any(words.names_a_band_of(name, label) for label in labels)
        if is_numeric(values.type):
            numbers = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            is_named_so |= are_pay and words.names_what_follows_from_pay(name)
            is_time = words.names_hours(name) or words.names_a_share_of_full_time(name)
            follows = not is_time and any(_is_a_multiple(numbers, sample) for sample in samples)
        else:
            follows = any(_are_bands(values, sample) for sample in samples)
        if is_named_so or follows:
            restating.append(name)
    return restating


def identifying_attributes(attributes: Mapping[str, pa.Array], *, but: Collection[str | None]) -> list[str]:
    """Returns those such as "Payroll number", whose ranges would be groups of no meaning."""
    return [
        name
        for name, values in attributes.items()
        if name not in but and _names_an_id(name, rows=len(values))
    ]


def _names_an_id(name: str, *, rows: int) -> bool:
    if words.names_a_person(name):  # an address is an id too, but is stored only if that is asked
        return False
    is_of_a_payroll = re.fullmatch(
        r"key|payroll (id|no|number|ref)|pers(onal)? ?(nr|nummer)|matricule", words_of_a_name(name)
    )
    has_two_words = len(words_of_a_name(name).split()) > 1
    return bool(is_of_a_payroll) or (has_two_words and is_a_persons_id(name, distinct=rows))


def _is_a_multiple(numbers: Floats, amounts: Floats) -> bool:
    both = (numbers > 0) & (amounts > 0)
    if both.sum() < MIN_ROWS_JUDGED:
        return False
    logs = np.log(amounts[both])
    return _spread(np.log(numbers[both]) - logs) < MAX_SPREAD_OF_A_MULTIPLE * _spread(logs)


def _spread(values: Floats) -> float:
    lower, upper = np.quantile(values, [0.25, 0.75])
    return float(upper - lower)


def _are_bands(values: pa.Array, amounts: Floats) -> bool:
    """Says whether text such as "30-40k" cuts the amounts into ranges that hardly overlap."""
    known = np.isfinite(amounts) & values.is_valid().to_numpy(zero_copy_only=False)
    encoded = values.filter(known).dictionary_encode()
    labels = encoded.dictionary
    if not 2 <= len(labels) <= min(MAX_BANDS, known.sum() / 2):
        return False
    if not all(LIKE_A_BAND.search(str(label)) for label in labels):
        return False
    in_order_of_amount = encoded.indices.to_numpy()[np.argsort(amounts[known], kind="stable")]
    changes = np.count_nonzero(np.diff(in_order_of_amount)) - (len(labels) - 1)
    return bool(changes <= (1 - MIN_SHARE_IN_ORDER) * known.sum())
