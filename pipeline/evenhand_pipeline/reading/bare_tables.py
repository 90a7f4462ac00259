"""Tells a table that has no header, where nobody has said so."""

import re

import pyarrow.compute as pc

from evenhand_pipeline.reading.header import SAMPLE_ROWS
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Table


def may_start_with_data(table: Table) -> bool:
    """Says whether most of a table's names are numbers, or are among the values below them."""
    if not table.untyped:
        return False
    alike = 0
    for column in table.columns:
        if re.match(NUMBER, column.name) or pc.equal(column.values[:SAMPLE_ROWS], column.name).true_count:
            alike += 1
    return 2 * alike > len(table.names)


def starts_with_data(table: Table) -> bool:
    """Says whether a table's header looks like one of its rows: it has a number, and values from below."""
    return any(re.match(NUMBER, name) for name in table.names) and may_start_with_data(table)


def starts_with_a_person(table: Table) -> bool:
    """Says whether a table of attributes has no header, and has ids such as 17 or u17 in its first column."""
    if not starts_with_data(table) or not re.search("[0-9]", table.names[0]):
        return False
    if table.names == [str(place) for place in range(len(table.names))]:  # as pandas names columns
        return False
    ids = table.headless().values[0]
    return len(ids.unique()) == len(ids)
