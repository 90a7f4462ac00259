"""A report as a PDF. This gathers what is to be printed, and report.typ lays it out."""

import shlex
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

from evenhand_dashboard.figures import theme
from evenhand_dashboard.report import grids, paper, seals, typesetting
from evenhand_dashboard.report.charts import chart
from evenhand_dashboard.report.document import CoverPage, Facts, Report, Section
from evenhand_dashboard.report.paper import line, own_words, printable
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.readable import escaped

TEMPLATE = Path(__file__).with_name("report.typ")
COMMAND_WIDTH = 92  # characters
ROOM_FOR_A_VALUE = 16  # so that a flag seldom ends a line
STYLE = {
    "typeface": typesetting.TYPEFACE,
    "page": {"width": paper.PAGE_WIDTH, "height": paper.PAGE_HEIGHT, "margin": paper.MARGIN},
    "table": {
        "size": grids.TEXT_SIZE,
        "small": grids.SMALL_SIZE,
        "padding": grids.PADDING,
        "indent": grids.INDENT,
    },
    "long_word": grids.LONG_WORD,
    "colours": {"ink": theme.INK, "muted": theme.MUTED, "rule": theme.RULE, "accent": theme.ACCENT},
}


def as_pdf(report: Report) -> bytes:
    paper.refuse_if_too_long(report)
    data = {
        "style": STYLE,
        "title": line(report.title),
        "header": paper.running_header(report),
        "cover": _cover(report.cover) if report.cover else None,
        "about": [line(text) for text in report.about],
        "alerts": [line(text) for text in report.alerts],
        "contents_depth": paper.contents_depth(report) if report.contents else None,
        "sections": [_section(section) for section in report.sections],
    }
    try:
        return seals.sealed_pdf(typesetting.pdf(TEMPLATE.read_bytes(), data))
    except typesetting.NoFontError as error:
        raise EvenhandError(
            f"A PDF cannot show “{error.character}” (U+{ord(error.character):04X}), since no font on the"
            " computer that writes it has that character. Write the report for Word (.docx) or as HTML, or"
            " install a font for that script, such as one of the Noto fonts."
        ) from error


def _cover(cover: CoverPage) -> dict[str, Any]:
    return {
        "title": printable(own_words(cover.title)),
        "subtitle": line(cover.subtitle),
        "author": line(cover.author),
        "facts": _facts(cover.facts),
        "notes": [printable(own_words(note)) for note in cover.notes],
    }


def _facts(facts: Facts) -> list[tuple[str, str]]:
    return [(line(label), printable(own_words(text))) for label, text in facts]


def _section(section: Section) -> dict[str, Any]:
    tables = [grid for table in section.tables for grid in grids.grids(table, prose=section.prose)]
    return {
        "title": line(section.title),
        "level": section.level,
        "new_page": section.new_page,
        "alerts": [line(text) for text in section.alerts],
        "paragraphs": [line(text) for text in section.paragraphs],
        "facts": _facts(section.facts),
        "bullets": [line(text) for text in section.bullets],
        "charts": [asdict(chart(figure)) for figure in section.figures],
        "tables": [_table(grid) for grid in tables],
        "commands": [printable(continued(escaped(command))) for command in section.commands],
        "notes": [line(text) for text in section.notes],
        "signatures": [line(text) for text in section.signatures],
    }


def _table(grid: grids.Grid) -> dict[str, Any]:
    cells = [
        (printable(entry.text), printable(entry.below), entry.bold) for row in grid.rows for entry in row
    ]
    return {
        "headings": [printable(heading) for heading in grid.headings],
        "cells": cells,
        "words": grid.words,
        "widths": grid.widths,
        "may_break_rows": grid.may_break_rows,
        "keep_together": grid.keep_together,
    }


def continued(command: str) -> str:
    """Returns a long command on lines that a shell reads as one, since a copy keeps the page's lines."""
    written, redirects, file = command.rpartition(" > ")
    if redirects and shlex.quote(file) == file:
        return f"{continued(written)} \\\n> {file}"
    try:
        words = shlex.split(command)
    except ValueError:  # it is no shell's command
        return command
    if not words or shlex.join(words) != command:
        return command
    lines = [_quoted_in_pieces(words[0])]
    for word in words[1:]:
        quoted = _quoted_in_pieces(word)
        room = COMMAND_WIDTH - len(lines[-1].rpartition("\n")[2])
        if word.startswith("--"):
            room -= ROOM_FOR_A_VALUE
        if len(quoted) < room:
            lines[-1] += f" {quoted}"
        else:
            lines.append(quoted)
    return " \\\n".join(lines)


def _quoted_in_pieces(word: str) -> str:
    """Quotes a word. A backslash at the end of a line joins the pieces of one that no line could hold."""
    width = COMMAND_WIDTH
    pieces = [shlex.quote(word)]
    while max(len(piece) for piece in pieces) > COMMAND_WIDTH:  # quoting makes a piece longer
        width -= 2
        pieces = [shlex.quote(piece) for piece in textwrap.wrap(word, width, drop_whitespace=False)]
    return "\\\n".join(pieces)
