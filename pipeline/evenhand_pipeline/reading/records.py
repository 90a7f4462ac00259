"""Cuts delimited text into records, which Arrow parses into cells.

Arrow knows no line numbers, comments or runs of spaces, and lets a stray quotation mark swallow the lines
after it. So a block that is not plainly one record to a line is first checked and tidied, record by record.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evenhand_pipeline.reading.dialect import COMMENT, DOUBLE_COLON, SPACES, UNIT_SEPARATOR
from evenhand_pipeline.reading.files import for_arrow
from evenhand_pipeline.reading.table import MAX_VALUE_BYTES
from evenhand_pipeline.reading.text import Block, count_line_ends
from evenhand_warehouse.errors import EvenhandError

LINE_END = r"(?:\r\n|\r|\n|\Z)"
UNTIDY_SPACES = (b"  ", b"\t", b"\n ", b"\r ", b" \n", b" \r")


class Record(NamedTuple):
    """The text of one row, with one delimiter between its fields and no line end."""

    line: int
    last_line: int
    content: bytes
    width: int  # the number of its fields


class Parser:
    """Parses the blocks of one file, in their order.

    Args:
        name: The file's name, for messages.
        delimiter: One character, or a named format: `DOUBLE_COLON` or `SPACES`.
    """

    def __init__(self, name: str, delimiter: str) -> None:
        self._name = name
        self._format = delimiter
        character = UNIT_SEPARATOR if delimiter == DOUBLE_COLON else delimiter
        self.delimiter = character.encode()
        self._unfinished: Block | None = None  # a record whose quoted value runs on into the next block

        if delimiter == SPACES:
            separators = r" \t"
            padding = ""
        else:
            separators = character
            padding = " *"
        # A quotation mark is special only at the start of a field. Words may follow a quoted part, as in
        # `"Bud" Smith`, but not one that spans lines: that is how two stray marks look.
        bare = rf'{padding}(?:[^"{separators}\r\n ][^{separators}\r\n]*)?'
        quoted = r'"[^"]*+(?:""[^"]*+)*"'
        quoted_on_one_line = r'"[^"\r\n]*(?:""[^"\r\n]*)*"'
        words = rf'[^"{separators}\r\n]*'
        field = rf"(?>{padding}{quoted_on_one_line}{words}(?!\")|{padding}{quoted}{padding}(?!\")|{bare})"
        whole_fields = rf"(?:{field}[{separators}])*"
        plain_field = rf"(?:{quoted_on_one_line}{words}|{bare})"

        self._plain_lines = rf"^{plain_field}(?:[{separators}\r\n]{plain_field})*$"
        self._comment = re.compile(rf"(?={COMMENT})[^\r\n]*{LINE_END}".encode())
        self._record = re.compile(rf"({whole_fields}{field}){LINE_END}".encode())
        self._whole_fields = re.compile(whole_fields.encode())
        self._open_quote = re.compile(rf'{padding}"[^"]*+(?:""[^"]*+)*'.encode())
        self._quoted_field = re.compile(rf"(?<![^{separators}]){padding}({quoted})".encode())

    def parse_if_plain(self, block: Block, width: int) -> list[pa.Array] | None:
        """Returns the columns of a block if each of its lines is one record with `width` fields, or blank."""
        content = self._with_one_character_delimiter(block.content)
        if self._unfinished or not self._is_plain(content):
            return None
        try:
            return self._parse(content, width, pyarrow.csv.ReadOptions())
        except pa.ArrowInvalid:  # a row has another width
            return None

    def parse(self, records: Sequence[Record], width: int) -> list[pa.Array]:
        """Returns the columns of one or more records. Those with fewer than `width` fields end in blanks."""
        lines = [record.content + self.delimiter * (width - record.width) + b"\n" for record in records]
        content = b"".join(lines)
        return self._parse(content, width, pyarrow.csv.ReadOptions(block_size=len(content) + 1))

    def records(self, block: Block) -> Iterator[Record]:
        """Yields the records that end in this block, but for comments and blank ones."""
        line = block.line
        content = self._with_one_character_delimiter(block.content)
        if self._unfinished:
            line = self._unfinished.line
            content = self._unfinished.content + content
            self._unfinished = None

        position = 0
        while position < len(content):
            if comment := self._comment.match(content, position):
                position = comment.end()
                line += 1
            elif match := self._record.match(content, position):
                record = self._tidied(match[1], line)
                if record.content.strip(b' \t"' + self.delimiter):
                    yield record
                position = match.end()
                line = record.last_line + 1
            else:
                self._keep_unfinished(Block(line, content[position:]))
                return

    def finish(self) -> None:
        """Refuses a file that has ended inside a quoted value."""
        if self._unfinished:
            raise self._misquoted(self._from_faulty_field(self._unfinished).line)

    def without_trailing_blanks(self, record: Record) -> Record:
        """Returns a record without the empty fields at its end."""
        content = record.content
        width = record.width
        while True:
            start, delimiter, last_field = content.rpartition(self.delimiter)
            if not delimiter or last_field.strip() not in (b"", b'""'):
                return record._replace(content=content, width=width)
            content = start.rstrip(self.delimiter)
            width -= 1 + len(start) - len(content)

    def _with_one_character_delimiter(self, content: bytes) -> bytes:
        if self._format == DOUBLE_COLON:
            return content.replace(DOUBLE_COLON.encode(), self.delimiter)
        return content

    def _is_plain(self, content: bytes) -> bool:
        if self._format == SPACES:
            padded = content.startswith(b" ") or content.endswith(b" ")
            if padded or any(spaces in content for spaces in UNTIDY_SPACES):
                return False
        marked = any(mark in content for mark in (b"#", b"%", b"`"))
        if marked and _matches(content, rf"(?:^|[\r\n])(?:{COMMENT})"):
            return False
        return b'"' not in content or _matches(content, self._plain_lines)

    def _tidied(self, content: bytes, line: int) -> Record:
        """Drops the spaces before quoted values, and makes one delimiter of a run of spaces."""
        if self._format == SPACES:
            content = content.strip()
        parts = [content]
        last_line = line
        if b'"' in content:
            parts = self._quoted_field.split(content)  # unquoted and quoted by turns
            last_line += len(content.splitlines()) - 1
        width = 1
        for place in range(0, len(parts), 2):
            if self._format == SPACES:
                parts[place] = re.sub(rb"[ \t]+", b" ", parts[place])
            width += parts[place].count(self.delimiter)
        return Record(line, last_line, b"".join(parts), width)

    def _keep_unfinished(self, rest: Block) -> None:
        """Keeps the end of a block for the next if it is inside a quoted value, and else refuses it."""
        faulty = self._from_faulty_field(rest)
        if not self._open_quote.fullmatch(faulty.content):
            raise self._misquoted(faulty.line)
        if len(faulty.content) > MAX_VALUE_BYTES:
            raise EvenhandError(
                f"{self._name}, line {faulty.line}: a quotation mark is unclosed, or a value is over"
                f" {MAX_VALUE_BYTES:,} bytes long, which is the limit. Close the mark, or cut the value."
            )
        self._unfinished = rest

    def _from_faulty_field(self, rest: Block) -> Block:
        """Skips the sound fields at the start of a record that does not end as it should."""
        sound = self._whole_fields.match(rest.content)
        assert sound is not None  # it matches nothing, too
        return Block(rest.line + count_line_ends(sound[0]), rest.content[sound.end() :])

    def _misquoted(self, line: int) -> EvenhandError:
        return EvenhandError(
            f"{self._name}, line {line}: a quotation mark is unclosed or out of place. Close it, and write a"
            ' quotation mark inside a value as "".'
        )

    def _parse(self, content: bytes, width: int, reading: pyarrow.csv.ReadOptions) -> list[pa.Array]:
        """Returns columns of trimmed text. Nothing is cast: a guess would misread `007` and `F`."""
        names = [str(place) for place in range(width)]
        reading.column_names = names
        table = pyarrow.csv.read_csv(
            pa.BufferReader(for_arrow(content)),
            reading,
            pyarrow.csv.ParseOptions(delimiter=self.delimiter.decode(), ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        columns = table.columns
        if self._format == DOUBLE_COLON and b'"' in content:
            columns = [pc.replace_substring(column, UNIT_SEPARATOR, DOUBLE_COLON) for column in columns]
        return [_trimmed(column.combine_chunks()) for column in columns]


def _trimmed(column: pa.Array) -> pa.Array:
    """Trims a column of text, unless one pass over its bytes shows that none is part of a space."""
    characters = np.frombuffer(column.buffers()[2] or b"", np.int8)  # those beyond ASCII are negative
    if characters.min(initial=127) > ord(" "):
        return column
    return pc.utf8_trim_whitespace(column)


def _matches(content: bytes, pattern: str) -> bool:
    """Searches with Arrow's regular expressions, which are many times as fast as Python's on a block."""
    return bool(pc.match_substring_regex(pa.scalar(content, pa.large_binary()), pattern).as_py())
