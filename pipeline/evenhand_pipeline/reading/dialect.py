"""Says what separates the fields of a text file."""

import re
from collections.abc import Sequence

DOUBLE_COLON = "::"  # as in MovieLens
UNIT_SEPARATOR = "\x1f"  # stands in for "::", since a parser's delimiter is one character
SPACES = " "  # any run of spaces and tabs
# In the order of preference. The comma comes last, since it also turns up in numbers.
DELIMITERS = ("\t", ";", "|", ",")

# A mark and a space, since "#python" may well be an id; or the fence of a block of Markdown.
COMMENT = r"[#%]+(?:\s|$)|```"
# A whole field in quotation marks, as against the marks for inches in 5'2".
QUOTED = re.compile(r'(?<![^\s;|,])"(?:[^"]|"")*"')
EXCEL_HINT = re.compile(r'"?sep=([,;|\t])"?\s*')


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def announced_delimiter(first_line: str) -> str | None:
    """Returns the delimiter that a first line such as `sep=;` names."""
    if hint := EXCEL_HINT.fullmatch(first_line):
        return hint[1]
    return None


def sniff_delimiter(lines: Sequence[str]) -> str:
    """Returns the delimiter of a file, given its first lines without those that are blank or comments."""
    if all(DOUBLE_COLON in line for line in lines):
        return DOUBLE_COLON
    sample = QUOTED.sub("text", "".join(lines))
    candidates = [delimiter for delimiter in DELIMITERS if _runs_through(sample.splitlines(), delimiter)]
    if not candidates:
        is_one_column = len(sample.splitlines()[0].split()) == 1
        return "," if is_one_column else SPACES
    if len(candidates) == 1:  # the usual case, which need not wait a third of a second for CleverCSV
        return candidates[0]

    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    # Its measure of how regular the rows are. Its sniffer also weighs the cells' types, and so would split
    # "Meier, Jo;F" at the comma.
    return max(candidates, key=lambda delimiter: pattern_score(sample, SimpleDialect(delimiter, "", "")))


def _runs_through(records: Sequence[str], delimiter: str) -> bool:
    """Says whether a character is in the first record or in most, and so more than a stray mark."""
    holding = sum(delimiter in record for record in records)
    return delimiter in records[0] or holding >= len(records) / 2
