"""Says what separates the fields of a text file."""

import re
from collections.abc import Sequence

DOUBLE_COLON = "::"  # as in MovieLens
SPACES = " "  # any run of spaces and tabs
# In the order of preference. The comma comes last, since it also turns up in numbers.
DELIMITERS = (DOUBLE_COLON, "\t", ";", "|", ",")

# A mark and a space, since "#python" may well be an id; or the fence of a block of Markdown.
COMMENT = r"[#%]+(?:\s|$)|```"
EXCEL_HINT = re.compile(r'"?sep=([,;|\t])"?\s*')
QUOTED = re.compile(r'"[^"]*"')
MAX_SNIFFED_CHARACTERS = 20_000


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def announced_delimiter(first_line: str) -> str | None:
    """Returns the delimiter that a first line such as `sep=;` names."""
    if hint := EXCEL_HINT.fullmatch(first_line):
        return hint[1]
    return None


def sniff_delimiter(lines: Sequence[str]) -> str:
    """Returns the delimiter of a file, given its first lines without those that are blank or comments."""
    records = QUOTED.sub("text", "".join(lines)).splitlines()
    counts = {delimiter: _count_holding(records, delimiter) for delimiter in DELIMITERS}
    # Offered one that the header lacks, CleverCSV would split `item,genres` at the bars in Comedy|Drama.
    highest_count = max(counts.values())
    candidates = [delimiter for delimiter in DELIMITERS if counts[delimiter] == highest_count]

    if highest_count < len(records) / 2 and not any(delimiter in records[0] for delimiter in candidates):
        if len(records[0].split()) > 1:
            return SPACES
        return ","  # the file has one column
    if len(candidates) == 1 or candidates[0] == DOUBLE_COLON:
        return candidates[0]

    import clevercsv  # takes a third of a second

    dialect = clevercsv.Sniffer().sniff("\n".join(records)[:MAX_SNIFFED_CHARACTERS], delimiters=candidates)
    if dialect is None or not dialect.delimiter:  # they fit equally well
        return candidates[0]
    return str(dialect.delimiter)


def _count_holding(records: Sequence[str], delimiter: str) -> int:
    return sum(delimiter in record for record in records)
