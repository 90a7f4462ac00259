"""What the forms of a report have in common: the page, and how text is fitted to it. Lengths are points."""

import re
import unicodedata

from evenhand_dashboard.report.document import Report, Section
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import escaped, readable

# US Letter. Its text also fits on A4.
PAGE_WIDTH = 612
PAGE_HEIGHT = 792
MARGIN = 64
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
MAX_CHART_HEIGHT = 560
MAX_CELLS = 30_000  # over a hundred pages of tables
MAX_HEADER_LENGTH = 90
MAX_LINES_OF_CONTENTS = 30

# The widths of characters in a book's typeface, as shares of its size. They err on the wide side.
NARROW = dict.fromkeys(" .,:;!'’|·()[]/-fijlrtI", 0.31)
WIDE = dict.fromkeys("%&@—…∞mwMW", 0.88)
RIGHT_TO_LEFT_WORDS = re.compile(r"([\u0590-\u08ff]+(?: +[\u0590-\u08ff]+)*)")
LEFT_TO_RIGHT_MARK = "\u200e"
NOT_IN_XML = re.compile(r"[\ufeff\ufffe\uffff]")


def text_width(text: str, size: float) -> float:
    """Returns about how wide a line of text is at a size of type."""
    return size * sum(_character_width(character) for character in text)


def _character_width(character: str) -> float:
    if known := NARROW.get(character) or WIDE.get(character):
        return known
    if character.isascii():
        return 0.7 if character.isupper() else 0.5
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.8 if character.isupper() else 0.6


def printable(text: str) -> str:
    """Returns escaped text as a page can hold it.

    A mark follows any Arabic or Hebrew, or the figure after a name would be drawn before it.
    """
    text = NOT_IN_XML.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return RIGHT_TO_LEFT_WORDS.sub(lambda words: words[0] + LEFT_TO_RIGHT_MARK, text)


def line(text: str) -> str:
    """Returns a sentence or heading as it is printed."""
    return printable(readable(text))


def own_words(text: str) -> str:
    """Returns what an author wrote, whole and with its line breaks."""
    return "\n".join(escaped(part) for part in re.split(r"\r\n|\r|\n", text.strip().expandtabs(4)))


def running_header(report: Report) -> str:
    title = readable(report.title)
    if len(title) > MAX_HEADER_LENGTH:
        title = f"{title[:MAX_HEADER_LENGTH].rstrip()}…"
    return printable(title)


def contents_depth(report: Report) -> int:
    """Returns how many levels of headings the contents list: two if those fit on a page."""
    headings = [section for section in report.sections if section.title and section.level <= 2]
    return 2 if len(headings) <= MAX_LINES_OF_CONTENTS else 1


def contents(report: Report) -> list[tuple[int, Section]]:
    """Returns the sections that the contents list, each after its place among all the sections, from 1."""
    if not report.contents:
        return []
    depth = contents_depth(report)
    numbered = enumerate(report.sections, start=1)
    return [(number, section) for number, section in numbered if section.title and section.level <= depth]


def refuse_if_too_long(report: Report) -> None:
    """Refuses tables that would take minutes to set, and that nobody would read on paper."""
    tables = [table for section in report.sections for table in section.tables]
    cells = sum(len(column.cells) for table in tables for column in table.columns)
    if cells > MAX_CELLS:
        raise EvenhandError(
            f"This report's tables have {cells:,} cells, and a PDF or Word file takes {MAX_CELLS:,}. Write it"
            f" as HTML or as a workbook (.xlsx), or narrow it with {option('where')} or {option('by')}."
        )
