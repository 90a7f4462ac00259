"""What a report holds, whatever it is written as."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.theme import Figure
from evenhand_warehouse.tables.table import Table


@dataclass(frozen=True)
class Section:
    """One part of a report. What it holds is shown in this order.

    Attributes:
        title: Its heading.
        paragraphs: What it says.
        figures: Its charts, which a workbook leaves out.
        tables: Its table as it is printed, in several parts if it is too wide for a page.
        records: The rows of that table with every figure at full precision, for a workbook.
        prose: Whether the table's cells hold words, which wrap, rather than figures.
        commands: Lines that can be run.
        notes: Its small print.
    """

    title: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    records: Sequence[dict[str, Any]] = ()
    prose: bool = False
    commands: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    """A whole report.

    Attributes:
        title: Its heading.
        about: Whom it counts, and when and from what it was made.
        alerts: What the reader must know before any figure.
        sections: Its parts, in order.
    """

    title: str
    about: Sequence[str]
    alerts: Sequence[str]
    sections: Sequence[Section]
