"""What a report holds, whatever it is written as. Its texts are plain, and each writer escapes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.theme import Figure
from evenhand_warehouse.tables.table import Table

Facts = Sequence[tuple[str, str]]  # labels, each with the text that stands beside it


@dataclass(frozen=True)
class Section:
    """One part of a report. What it holds is shown in this order.

    Attributes:
        title: Its heading. Without one, it goes on from the section before it.
        alerts: What the reader must know before its figures, each in a box.
        paragraphs: What it says.
        facts: Labels with their texts beside them.
        bullets: A list.
        figures: Its charts, which a workbook leaves out.
        tables: Its tables as they are printed. One that is too wide for a page is split.
        records: The rows of those tables with every figure at full precision, for a workbook.
        prose: Whether the table's cells hold words, which wrap, rather than figures.
        commands: Lines that can be run.
        notes: Its small print.
        signatures: The labels of lines that are left empty for a pen, such as "Signature" and "Date".
        level: 1, or 2 for a part of the section before it, or 3 for a part of that.
        new_page: Whether it starts at the top of a page.
        short_title: A name for its sheet in a workbook, if its heading alone would not tell it from others.
    """

    title: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    records: Sequence[dict[str, Any]] = ()
    prose: bool = False
    commands: Sequence[str] = ()
    notes: Sequence[str] = ()
    alerts: Sequence[str] = ()
    bullets: Sequence[str] = ()
    facts: Facts = ()
    signatures: Sequence[str] = ()
    level: int = 1
    new_page: bool = False
    short_title: str = ""


@dataclass(frozen=True)
class CoverPage:
    """A first page of its own.

    Attributes:
        title: Its heading.
        subtitle: What kind of document it is, shown above the title.
        facts: Such as the employer and the period.
        notes: The author's own paragraphs.
        author: Who made it, for the file's properties.
    """

    title: str
    subtitle: str = ""
    facts: Facts = ()
    notes: Sequence[str] = ()
    author: str = ""


@dataclass(frozen=True)
class Report:
    """A whole report.

    Attributes:
        title: Its heading, or with a cover, what is at the top of each page.
        about: Whom it counts, and when and from what it was made.
        alerts: What the reader must know before any figure.
        sections: Its parts, in order.
        cover: Its first page. Without one, the title heads the first page of text.
        contents: Whether a list of its headings comes before the sections.
    """

    title: str
    about: Sequence[str]
    alerts: Sequence[str]
    sections: Sequence[Section]
    cover: CoverPage | None = None
    contents: bool = False
