"""The tables of a Word report. They are written as XML, since python-docx is slow to fill many cells."""

from collections.abc import Sequence
from itertools import zip_longest
from xml.sax.saxutils import escape

from evenhand_dashboard.report.document import Facts
from evenhand_dashboard.report.grids import Entry, Grid
from evenhand_dashboard.report.paper import RIGHT_TO_LEFT_WORDS, TEXT_WIDTH, line, own_words, printable
from evenhand_dashboard.report.word_styles import TWIPS

LABEL_SHARE = 0.25  # of the page's width
SHORT_FACT = 600  # characters
BETWEEN_SIGNATURES = 28  # points


def run(text: str, style: str = "") -> str:
    """Returns printable text as runs, in a character style if one is named."""
    styled = f'<w:rStyle w:val="{style}"/>' if style else ""
    runs = []
    for number, part in enumerate(RIGHT_TO_LEFT_WORDS.split(text)):
        direction = "<w:rtl/>" if number % 2 else ""  # unless it is told, Word sets such words from the left
        lines = [f'<w:t xml:space="preserve">{escape(words)}</w:t>' for words in part.split("\n")]
        runs.append(f"<w:r><w:rPr>{styled}{direction}</w:rPr>{'<w:br/>'.join(lines)}</w:r>")
    return "".join(runs)


def paragraph(runs: str, style: str, *, keep_with_next: bool = False) -> str:
    keep = "<w:keepNext/>" if keep_with_next else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{keep}</w:pPr>{runs}</w:p>'


def figures(grid: Grid) -> str:
    headings = [Entry(heading, bold=True) for heading in grid.headings]
    header = _entries(headings, grid, keep_with_next=True)
    rows = [_row(header, grid.widths, "<w:cantSplit/><w:tblHeader/>", align="bottom")]
    for number, entries in enumerate(grid.rows, start=1):
        cells = _entries(entries, grid, keep_with_next=grid.keep_together and number < len(grid.rows))
        rows.append(_row(cells, grid.widths, "" if grid.may_break_rows else "<w:cantSplit/>"))
    return _table(rows, grid.widths, has_header=True)


def facts(pairs: Facts, *, keep_with_next: bool = False) -> str:
    widths = [TEXT_WIDTH * LABEL_SHARE, TEXT_WIDTH * (1 - LABEL_SHARE)]
    rows = []
    for label, text in pairs:
        cells = [
            paragraph(run(line(label)), "FactLabel", keep_with_next=keep_with_next),
            paragraph(run(printable(own_words(text))), "Fact", keep_with_next=keep_with_next),
        ]
        # Word cuts off a row that may not be divided and is taller than a page.
        is_short = len(text) <= SHORT_FACT and "\n" not in text
        rows.append(_row(cells, widths, "<w:cantSplit/>" if is_short else ""))
    return _table(rows, widths, keep_with_next=keep_with_next)


def signatures(labels: Sequence[str]) -> str:
    """Returns empty lines with their labels below them, two abreast."""
    width = (TEXT_WIDTH - BETWEEN_SIGNATURES) / 2
    widths = [width, BETWEEN_SIGNATURES, width]
    space = paragraph("", "SignatureSpace", keep_with_next=True)
    places = [space + paragraph(run(line(label)), "SignatureLabel", keep_with_next=True) for label in labels]
    pairs = zip_longest(places[::2], places[1::2], fillvalue=space)
    rows = [_row([left, space, right], widths, "<w:cantSplit/>") for left, right in pairs]
    return _table(rows, widths, style="TableNormal")


def _entries(entries: Sequence[Entry], grid: Grid, *, keep_with_next: bool) -> list[str]:
    cells: list[str] = []
    for entry, is_words in zip(entries, grid.words, strict=True):
        runs = run(printable(entry.text), "Strong" if entry.bold else "")
        if entry.below:
            runs += run(f"\n{printable(entry.below)}", "Interval")
        style = "TableWords" if is_words else "TableFigure"
        cells.append(paragraph(runs, style if cells else "TableText", keep_with_next=keep_with_next))
    return cells


def _row(cells: Sequence[str], widths: Sequence[float], properties: str = "", *, align: str = "top") -> str:
    parts = [f"<w:trPr>{properties}</w:trPr>"]
    for cell, width in zip(cells, widths, strict=True):
        size = f'<w:tcW w:w="{width * TWIPS:.0f}" w:type="dxa"/>'
        parts.append(f'<w:tc><w:tcPr>{size}<w:vAlign w:val="{align}"/></w:tcPr>{cell}</w:tc>')
    return f"<w:tr>{''.join(parts)}</w:tr>"


def _table(
    rows: Sequence[str],
    widths: Sequence[float],
    *,
    style: str = "ReportTable",
    has_header: bool = False,
    keep_with_next: bool = False,
) -> str:
    """Returns a table and a thin paragraph after it, without which Word would join it to the next."""
    columns = "".join(f'<w:gridCol w:w="{width * TWIPS:.0f}"/>' for width in widths)
    look = 'w:val="0020" w:firstRow="1"' if has_header else 'w:val="0000" w:firstRow="0"'
    after = paragraph("", "AfterTable", keep_with_next=keep_with_next)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{TEXT_WIDTH * TWIPS}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblLook {look}/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>{after}"
    )
