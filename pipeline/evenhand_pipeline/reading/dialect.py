"""Settles how a text file is laid out before any value is read from it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from evenhand_pipeline.reading.table import LONGEST_FIELD
from evenhand_warehouse.errors import EvenhandError

DELIMITERS = ("\t", ";", "|", "::", ",")  # the comma comes last, since it also turns up in numbers
SPACES = " "
SAMPLE_LINES = 200
NO_NAME = r"[-+]?[0-9]|(n/?a|null|nan|none|\W*)$"

csv.field_size_limit(2**24)


@dataclass(frozen=True)
class Record:
    line: int
    last_line: int
    fields: list[str]

    @property
    def filled(self) -> int:
        """The number of fields, without the empty ones at the end."""
        return max((place for place, field in enumerate(self.fields, 1) if field), default=0)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: Record
    titles: list[Record]


def text_lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")


def is_comment(line: str) -> bool:
    """A mark and a space: `#python` may well be an id."""
    return bool(re.match(r"[#%]+(\s|$)|```", line))


def records(name: str, lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[Record]:
    """The records that hold anything, with the lines they are on."""
    between_records = True

    def prepared() -> Iterator[str]:
        nonlocal between_records
        for line in lines:
            if between_records and is_comment(line):
                yield "\n"
                continue
            between_records = False
            if delimiter == SPACES:
                yield line.strip().replace("\t", " ") + "\n"
            else:
                yield line.replace("::", "\x1f") if delimiter == "::" else line

    separator = "\x1f" if delimiter == "::" else delimiter
    reader = csv.reader(prepared(), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for fields in reader:
            fields = [field.strip() for field in fields]
            if any(fields):
                yield Record(line, reader.line_num, fields)
            line, between_records = reader.line_num + 1, True
    except csv.Error as error:
        if "field limit" in str(error):
            raise EvenhandError(
                f"{name}, line {line}: a value is over {LONGEST_FIELD:,} bytes long, which is the limit. Cut"
                " it, or close its quotation mark."
            ) from error
        raise EvenhandError(
            f"{name}, line {line}: a quotation mark is unclosed or out of place ({error}). Close it, and"
            ' write a quotation mark inside a value as "".'
        ) from error


def sniff(name: str, content: bytes, usual_names: Collection[str], known: str | None = None) -> Dialect:
    sample = _sample(content)
    parsed = {d: list(records(name, sample, d, strict=False)) for d in (*DELIMITERS, SPACES)}
    if not parsed[SPACES] or not all(parsed.values()):
        raise EvenhandError(f"{name} is empty. Give a file with a header and at least one row.")
    if announced := re.fullmatch(r'"?sep=([,;|\t])"?\s*', sample[0]):  # Excel's own hint
        known, parsed = (
            announced[1],
            {announced[1]: list(records(name, ["\n", *sample[1:]], announced[1], strict=False))},
        )
    if known and not parsed[known]:
        raise EvenhandError(f"{name} is empty. Give a file with a header and at least one row.")
    delimiter = known or max(DELIMITERS, key=lambda candidate: _regularity(parsed[candidate]))
    if not known and _regularity(parsed[delimiter])[0] < 0.5 and len(parsed[delimiter][0].fields) == 1:
        delimiter = SPACES if len(parsed[SPACES][0].fields) > 1 else ","
    found = parsed[delimiter]
    width = Counter(record.filled for record in found).most_common(1)[0][0]

    def is_title(record: Record) -> bool:
        if record.fields[0].startswith(("#", "%")) and record.filled != width:
            return True
        return record.filled == 1 < width

    start = next((place for place, record in enumerate(found) if not is_title(record)), 0)
    start += _spans_columns(found[start : start + 3], usual_names)
    header = found[start]
    for line in range(max(header.line - 1, 1), header.line + 1):
        if commented := _commented_header(sample[line - 1], line, delimiter, usual_names, header):
            return Dialect(delimiter, commented, [title for title in found[:start] if title.line < line])
    return Dialect(delimiter, header, found[:start])


def _spans_columns(rows: list[Record], usual_names: Collection[str]) -> bool:
    """Whether the first row only heads sets of columns: it has gaps, and words follow it above numbers."""
    if len(rows) < 3 or any(name.casefold() in usual_names for name in rows[0].fields):
        return False
    above, names = (row.fields[: rows[1].filled] for row in rows[:2])
    gaps = above.count("") >= 2 or "" in above[1 : rows[0].filled]
    named = len(set(names)) == len(names) and not any(re.match(NO_NAME, name, re.I) for name in names)
    usual = {name.casefold() for name in names} & set(usual_names)
    return (
        (gaps or bool(usual and "" in above))
        and named
        and any(re.fullmatch(r"[-+]?[0-9.,]+", field) for field in rows[2].fields)
    )


def _sample(content: bytes) -> list[str]:
    sample, rows = [], 0
    for line in text_lines(content):
        sample.append(line)
        rows += bool(line.strip()) and not is_comment(line)
        if rows == SAMPLE_LINES:
            break
    return sample


def _regularity(found: list[Record]) -> tuple[float, float, int]:
    """The share of records that a delimiter splits, the share that it splits alike, and into how many."""
    widths = Counter(len(record.fields) for record in found if len(record.fields) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return widths.total() / len(found), count / len(found), width


def _commented_header(
    text: str, line: int, delimiter: str, usual_names: Collection[str], first: Record
) -> Record | None:
    """A header behind a comment mark, as SNAP and numpy write it."""
    if not text.startswith(("#", "%")) or first.fields[0].casefold() in usual_names:
        return None
    for record in records("", [text.lstrip("#% ")], delimiter, strict=False):
        if len(record.fields) == len(first.fields) and record.fields[0].casefold() in usual_names:
            return Record(line, line, record.fields)
    return None
