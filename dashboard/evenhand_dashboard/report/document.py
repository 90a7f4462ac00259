"""What a report holds, whatever it is written as."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.theme import Figure


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # as printed: after a line break comes the interval
    records: Sequence[dict[str, Any]]  # at full precision, for a workbook
    prose: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()  # parts of one, if it is too wide for a page
    notes: Sequence[str] = ()
    commands: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    title: str
    about: Sequence[str]
    alerts: Sequence[str]  # what the reader must know before any figure
    sections: Sequence[Section]
