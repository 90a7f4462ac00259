"""Gives the columns of a form's table names that can be typed, and read at the head of a table."""

from collections import Counter
from dataclasses import replace

from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.long_names import REMARK, on_one_line, short_name
from evenhand_warehouse.messages import Notes

MAX_PLAIN_NAME = 40  # characters


def with_short_names(table: Table) -> Table:
    """Returns the table with each name on one line, and without its remark if some names are unwieldy.

    Columns that only their remarks tell apart keep them.
    """
    names = [on_one_line(name) for name in table.names]
    notes = Notes(table.notes)
    if any(map(_is_unwieldy, names)):
        uses = Counter(short_name(name).casefold() for name in names)
        shortened = [short_name(name) if uses[short_name(name).casefold()] == 1 else name for name in names]
        for name, short in zip(names, shortened, strict=True):
            if name != short and _is_unwieldy(name):
                notes.add(
                    f'{table.name}: columns go by their names without the remarks in brackets, as "{short}"'
                    f' for "{name}".'
                )
                break
        names = shortened
    if names == table.names:
        return table
    renamed = dict(zip(table.names, names, strict=True))
    faults = {renamed.get(name, name): fault for name, fault in table.faults.items()}
    currencies = {renamed.get(name, name): marks for name, marks in table.currencies.items()}
    return replace(table, names=names, notes=notes, faults=faults, currencies=currencies)


def _is_unwieldy(name: str) -> bool:
    return bool(REMARK.search(name)) and (len(name) > MAX_PLAIN_NAME or "," in name)
