"""Looks for what would make amounts unlike each other: currencies, periods, part time and a row of totals."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.amounts import words
from evenhand_pipeline.kinds.amounts.amounts import Amount
from evenhand_pipeline.kinds.amounts.working_time import WorkingTime, read_shares, seem_to_be_for_full_time
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.totals import names_a_total
from evenhand_pipeline.usual_prompts import first_values, usable_columns
from evenhand_warehouse import currencies
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.amounts import periods
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import counted

# The least number of working hours that each word for a period stands for.
HOURS_IN = {
    r"hourly|hours?|hrs?|h|stunde(nlohn)?": 1,
    r"daily|days?": 7,
    r"bi ?weekly|fortnightly|semi ?monthly": 70,
    r"weekly|weeks?": 35,
    r"monthly|months?|m|monat(slohn|lich)?|salary|salaried|s": 150,
    r"annual|annually|annum|yearly|years?|yr|pa|a|y|jahr": 1800,
}
MAX_PERIODS = 8
SHARE_OF_THE_FACTOR = 0.75  # in logarithms. Those paid by the hour earn less in a year too, but not so much.
MIN_FACTOR = 3
MAX_VARIABLE_OVER_FIXED = 10
MIN_ROWS_OF_AN_UNMARKED_TOTAL = 20
FIRST_ROWS = 10_000


def refuse_a_row_of_totals(amounts: Sequence[Amount], data: Table) -> None:
    """Refuses a row whose amount is the sum of all the others. The reader knows only labelled ones."""
    columns = [np.nan_to_num(amount.paid) for amount in amounts]
    for amount, paid in zip(amounts, columns, strict=True):
        row = int(paid.argmax())
        others = np.count_nonzero(paid) - 1
        if others < 2 or not _is_the_sum(paid, row):
            continue
        cells = [str(values[row].as_py() or "") for values in data.values]
        # One bonus can be as much as all the others, but its owner has ordinary pay beside it.
        is_nobodys = all(_is_the_sum(each, row) for each in columns if each[row])
        stands_out = others >= MIN_ROWS_OF_AN_UNMARKED_TOTAL or (row == len(data) - 1 and "" in cells)
        if any(map(names_a_total, cells)) or (is_nobodys and stands_out):
            raise data.fault(
                row,
                f"{amount.label} is the sum of all the other rows, so this looks like a row of totals. Remove"
                " it.",
            )


def _is_the_sum(paid: Floats, row: int) -> bool:
    return bool(np.isclose(2 * paid[row], paid.sum(), rtol=1e-4))


def currency_column(tables: Mapping[str, Table]) -> str | None:
    """Returns the name of a column that gives more than one currency, by its own name or by its codes."""
    for table in tables.values():
        for column in usable_columns(table):
            firsts = first_values(column)
            has_codes = bool(firsts) and all(value.strip() in currencies.CODES for value in firsts)
            is_of_words = not any(re.search("[0-9][.,]|[0-9]{4}", value) for value in firsts)
            if has_codes or (words.names_a_currency(column.name) and is_of_words):
                marks = pc.unique(pc.utf8_trim_whitespace(as_text(column))).drop_null().to_pylist()
                if currencies.first_to_differ(mark for mark in marks if mark.lower() not in ("", "n/a")):
                    return column.name
    return None


def note_currencies(name: str, values: pa.Array, data: Table, notes: Notes) -> None:
    marks, sizes = without_categories(values).drop_null().value_counts().flatten()
    counts = [f"{mark} in {counted(size.as_py(), 'row')}" for mark, size in zip(marks, sizes, strict=True)]
    notes.add(
        f'{data.name} seems to mix currencies: "{name}" is {listing(counts, 6)}. Nothing was converted.',
        advice=f"Convert the amounts, or ask about one currency at a time with {option('where')}. If they"
        " are converted already, put the currency in their column's name, as in Salary EUR.",
    )


def period_column(values: Floats, attributes: Mapping[str, pa.Array]) -> str | None:
    """Returns an attribute such as "Pay basis", if amounts differ by it about as its periods do.

    Its words alone prove nothing, since yearly pay may be given for those who are paid by the hour.
    """
    for name, declared in attributes.items():
        if not pa.types.is_string(without_categories(declared[:1]).type):
            continue
        if len(declared[:FIRST_ROWS].unique()) > MAX_PERIODS:
            continue
        labels = without_categories(declared)
        hours = {label: _hours_in(label) for label in labels.unique().drop_null()[:MAX_PERIODS].to_pylist()}
        if not all(hours.values()) and not re.search(r"(?i)basis|period|frequency|type|unit", name):
            continue
        medians = []
        for label in filter(hours.get, hours):
            theirs = values[pc.equal(labels, label).fill_null(False).to_numpy(zero_copy_only=False)]
            if (theirs > 0).any():
                medians.append((hours[label], float(np.median(theirs[theirs > 0]))))
        for (few_hours, lower), (more_hours, higher) in combinations(sorted(medians), 2):
            least = max((more_hours / few_hours) ** SHARE_OF_THE_FACTOR, MIN_FACTOR)
            if more_hours > few_hours and higher / lower >= least:
                return name
    return None


def note_periods(label: str, column: str, data: Table, notes: Notes) -> None:
    notes.add(
        f'{data.name}: "{label}" seems to mix figures for different periods, such as hourly and yearly pay,'
        f' going by "{column}".',
        advice=f"Give every amount for one period, or ask about one at a time with {option('where')}.",
    )


def has_two_clusters(label: str, values: Floats, data: Table, notes: Notes) -> bool:
    """Says whether amounts seem to be for different periods by their sizes alone, and notes it."""
    positive = values > 0
    bins = np.floor(np.log(values[positive]) / periods.BIN).astype(np.int64)
    clusters = periods.two_clusters(*np.unique(bins, return_counts=True))
    if clusters is None:
        return False
    lower = positive & (values < clusters.boundary)
    fewer = min(lower, positive & ~lower, key=np.sum)
    notes.add(
        f"{data.name}: {clusters.in_words(label)} The smaller has {counted(int(fewer.sum()), 'row')}.",
        advice=f"The first is on {data.place(int(fewer.argmax()))}. Give every amount for one period.",
    )
    return True


def doubt_the_total(total: Amount, parts: Sequence[Amount], notes: Notes) -> None:
    """Warns of a total such as an hourly rate plus a yearly bonus."""
    usual = {part.label: np.median(part.paid[part.paid > 0]) for part in parts if (part.paid > 0).any()}
    fixed = [part.label for part in parts if not part.variable and part.label in usual]
    if not fixed:
        return
    main, largest = fixed[0], max(usual, key=usual.__getitem__)
    if usual[largest] > MAX_VARIABLE_OVER_FIXED * usual[main] and not words.names_a_further_month(main):
        doubt = (
            f"The total adds “{largest}” to “{main}”, which is usually under a tenth of it. If they are for"
            " different periods, such as a year and an hour, the total means nothing."
        )
        total.doubts.append(doubt)
        notes.add(doubt)


def doubt_part_time(amounts: Sequence[Amount], time: WorkingTime | None, data: Table, notes: Notes) -> None:
    """Warns if pay for full time was scaled up again, and notes if part-timers' pay was not."""
    main = next((amount for amount in amounts if not amount.variable), None)
    if main is None:
        return
    if time and main.hourly:
        raise EvenhandError(
            f'"{main.label}" is for an hour already, going by its name or its cells, so it would be scaled'
            f" twice. Leave out {option('hours')} and {option('fte')}, or if it is not, change what says so."
        )
    if time and time.scaled == "for full time" and seem_to_be_for_full_time(main.paid, time.divisors):
        doubt = (
            f"“{main.label}” seems to have been for full time already: scaled up, part-timers' amounts are"
            " well above full-timers'. If so, it was scaled twice, and groups that work part time seem better"
            " paid than they are."
        )
        notes.add(doubt, advice=f"Build the audit without {option('fte')}.")
        for amount in amounts:
            amount.doubts.append(doubt)
    if time or main.hourly or words.names_a_rate_for_time(main.label):
        return
    for column in usable_columns(data):
        if not words.names_a_share_of_full_time(column.name):
            continue
        try:
            shares = read_shares(column, Notes())
        except EvenhandError:  # it was not asked for, so its faults stop nothing
            continue
        if seem_to_be_for_full_time(main.paid, shares) is False:
            notes.add(
                f'{data.name}: "{main.label}" is lower for part-timers and was not scaled to full time, so a'
                " gap includes any difference in working time.",
                advice=f"To compare full-time equivalents, give {option('fte', column.name)}.",
            )


def _hours_in(label: str) -> int:
    """Returns the hours of the period that a value names, or 0."""
    for pattern, hours in HOURS_IN.items():
        if re.fullmatch(rf"(per |paid )?({pattern})( (pay|paid|rate|salary|wage))?", plain_words(label)):
            return hours
    return 0
