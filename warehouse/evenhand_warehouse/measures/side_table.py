"""Measures that would make the group table too wide, and are shown in a small table after it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from evenhand_warehouse.measures.declaration import Measure


class Heading(NamedTuple):
    """A column's name in a terminal, its title on a page, and whether a terminal shows its intervals."""

    name: str
    title: str
    intervals: bool = True


class SideTable(NamedTuple):
    """Some of the group table's fields, laid out again.

    Attributes:
        parts: The measures under the headings, by the name of a part. Each part has a row for each group.
        part: The heading over the parts' names. A table of one part needs none.
    """

    title: str
    headings: Sequence[Heading]
    parts: Mapping[str, Sequence[Measure]]
    notes: Sequence[str] = ()
    part: Heading | None = None
