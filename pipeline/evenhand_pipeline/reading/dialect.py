"""Says what separates the fields of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

DOUBLE_COLON = "::"  # as in MovieLens
UNIT_SEPARATOR = "\x1f"  # stands in for "::", since a parser's delimiter is one character
SPACES = " "  # any run of spaces and tabs
# In the order of preference. The comma comes last, since it also turns up in numbers.
DELIMITERS = ("\t", ";", "|", DOUBLE_COLON, ",")

# A mark and a space, since "#python" may well be an id; or the fence of a block of Markdown.
COMMENT = r"[#%]+(?:\s|$)|```"
EXCEL_HINT = re.compile(r'"?sep=([,;|\t])"?\s*')


class Fit(NamedTuple):
    """How well a delimiter makes a table of some lines. The greater fits better."""

    share_split: float  # of the records, those with several fields
    share_alike: float  # of the records, those with `width` fields
    width: int  # the commonest number of fields, but for 1


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def announced_delimiter(first_line: str) -> str | None:
    """Returns the delimiter that a first line such as `sep=;` names."""
    if hint := EXCEL_HINT.fullmatch(first_line):
        return hint[1]
    return None


def sniff_delimiter(lines: Sequence[str]) -> str:
    """Returns the delimiter that makes the most regular table of a file's first lines.

    The sniffers of csv, CleverCSV and DuckDB each misread some ordinary files, such as one separated by
    semicolons with a column "Name, Vorname".

    Args:
        lines: The first lines, without those that are blank or comments.
    """
    widths = {delimiter: _record_widths(lines, delimiter) for delimiter in DELIMITERS}
    best = max(DELIMITERS, key=lambda delimiter: _fit(widths[delimiter]))
    if widths[best][0] > 1 or _fit(widths[best]).share_split >= 0.5:
        return best
    if _record_widths([" ".join(lines[0].split())], SPACES)[0] > 1:
        return SPACES
    return ","  # the file has one column


def _record_widths(lines: Sequence[str], delimiter: str) -> list[int]:
    """Returns the number of fields in each record. There is at least one."""
    if delimiter == DOUBLE_COLON:
        lines = [line.replace(DOUBLE_COLON, UNIT_SEPARATOR) for line in lines]
        delimiter = UNIT_SEPARATOR
    widths = []
    with suppress(csv.Error):  # at a value too long for it, the records so far will do
        for fields in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            widths.append(len(fields))
    return widths or [1]


def _fit(widths: list[int]) -> Fit:
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return Fit(0, 0, 1)
    [(width, count)] = counts.most_common(1)
    return Fit(counts.total() / len(widths), count / len(widths), width)
