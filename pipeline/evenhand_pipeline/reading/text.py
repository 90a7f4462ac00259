"""Turns the bytes of a text file into UTF-8, a block of whole lines at a time."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

UTF8 = "utf-8"
WINDOWS = "cp1252"
ENCODINGS = (UTF8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)
BLOCK_BYTES = 2**16
MAX_STRAY_NULS = 9  # with more, the file is not text
# Where files were joined, the byte order mark of each starts a line.
BYTE_ORDER_MARK = re.compile(rb"(?<![^\r\n])\xef\xbb\xbf")


class Block(NamedTuple):
    """Some whole lines of a file."""

    line: int  # the number of the first
    content: bytes  # in UTF-8

    def line_at(self, position: int) -> int:
        return self.line + count_line_ends(self.content[:position])


class Text:
    """A text file, in whichever encoding it has.

    Args:
        name: The file's name, for messages.
        open_bytes: Opens the file at its start.
        notes: Where to note that the file is not in Unicode.
    """

    def __init__(self, name: str, open_bytes: Callable[[], BinaryIO], notes: Notes) -> None:
        self.name = name
        self._open_bytes = open_bytes
        self._encoding = self._detect_encoding()
        if self._encoding == WINDOWS:
            line = self._first_line_outside_utf8()
            notes.add(f"{name} is not UTF-8 (see line {line}), so it was read as Windows-1252.")

    def whole(self) -> bytes:
        return b"".join(block.content for block in self.blocks(BLOCK_BYTES))

    def blocks(self, size: int, *, after_line: int = 0) -> Iterator[Block]:
        """Yields blocks of about `size` bytes, and refuses a byte that is not text."""
        for block in _numbered(_whole_lines(self._transcoded(size))):
            self._refuse_nul(block)
            content = block.content
            if not content.isascii():
                if not _is_utf8(content):
                    raise self._unclear(block.line_at(_first_byte_outside_utf8(content)))
                if b"\xef" in content:
                    content = BYTE_ORDER_MARK.sub(b"", content)
            skipped = max(after_line + 1 - block.line, 0)
            content = content[_end_of_lines(content, skipped) :]
            if content:
                yield Block(block.line + skipped, content)

    def _chunks(self, size: int) -> Iterator[bytes]:
        with self._open_bytes() as opened:
            if opened.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                opened.seek(0)
            while chunk := opened.read(size):
                yield chunk

    def _detect_encoding(self) -> str:
        """Asks chardet about the first chunk that is not plain ASCII, however far into the file it is."""
        chunks = self._chunks(BLOCK_BYTES)
        for chunk in chunks:
            may_be_wide = b"\0" in chunk
            if chunk.isascii() and not may_be_wide:
                continue
            import chardet

            # With nothing after it, a last é could pass for a letter in UTF-8 that is cut short.
            sample = chunk + next(chunks, b"")
            if sample == chunk and not may_be_wide:
                sample += b"\n"
            detected = chardet.detect(
                sample, max_bytes=len(sample), include_encodings=ENCODINGS, compat_names=False
            )
            return detected["encoding"] or UTF8
        return UTF8

    def _transcoded(self, size: int) -> Iterator[bytes]:
        """Yields chunks in UTF-8. A byte that the encoding lacks stays, for its line to be blamed."""
        if self._encoding == UTF8:
            yield from self._chunks(size)
        elif self._encoding == WINDOWS:
            for chunk in _whole_lines(self._chunks(size)):
                # Where letters in UTF-8 stand beside other bytes, either reading would garble some names.
                if not chunk.decode(errors="ignore").isascii():
                    raise self._unclear(self._first_line_outside_utf8())
                yield chunk.decode(WINDOWS, "surrogateescape").encode(UTF8, "surrogateescape")
        else:
            try:
                for text in codecs.iterdecode(self._chunks(size), self._encoding):
                    yield text.encode()
            except UnicodeError as error:
                raise self._not_text() from error

    def _first_line_outside_utf8(self) -> int:
        for block in _numbered(_whole_lines(self._chunks(BLOCK_BYTES))):
            if not _is_utf8(block.content):
                return block.line_at(_first_byte_outside_utf8(block.content))
        return 1

    def _refuse_nul(self, block: Block) -> None:
        if b"\0" not in block.content:
            return
        line = block.line_at(block.content.index(b"\0"))
        if line == 1 or block.content.count(b"\0") > MAX_STRAY_NULS:
            raise self._not_text()
        raise EvenhandError(f"{self.name}, line {line}: it holds a NUL character. Remove that.")

    def _unclear(self, line: int) -> EvenhandError:
        return EvenhandError(
            f"{self.name}, line {line}: the encoding is unclear or mixed. Save the file as UTF-8."
        )

    def _not_text(self) -> EvenhandError:
        return EvenhandError(
            f"{self.name} is neither text in a known encoding, nor a workbook or Parquet. Save it as"
            " UTF-8 CSV."
        )


def count_line_ends(content: bytes) -> int:
    """Counts the ends of lines, as Unix, Windows and old Macs write them."""
    characters = np.frombuffer(content, np.uint8)
    feeds = characters == ord("\n")
    count = np.count_nonzero(feeds)
    if b"\r" in content:
        returns = characters == ord("\r")
        count += np.count_nonzero(returns) - np.count_nonzero(returns[:-1] & feeds[1:])
    return int(count)


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Cuts chunks again, each at the end of a line."""
    pieces: list[bytes | memoryview] = []
    for chunk in chunks:
        # A carriage return at the very end may be half of a Windows line end.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield b"".join([*pieces, memoryview(chunk)[:end]])
            pieces = []
        pieces.append(chunk[end:])
    if last_line := b"".join(pieces):
        yield last_line


def _numbered(contents: Iterator[bytes]) -> Iterator[Block]:
    line = 1
    for content in contents:
        yield Block(line, content)
        line += count_line_ends(content)


def _end_of_lines(content: bytes, count: int) -> int:
    """Returns the position after so many lines, or the end if there are fewer."""
    if not count:
        return 0
    for number, line_end in enumerate(re.finditer(rb"\r\n?|\n", content), 1):
        if number == count:
            return line_end.end()
    return len(content)


def _is_utf8(content: bytes) -> bool:
    try:
        pa.scalar(content, pa.large_binary()).cast(pa.large_string())  # quicker than decoding it
    except pa.ArrowInvalid:
        return False
    return True


def _first_byte_outside_utf8(content: bytes) -> int:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        return error.start
    return len(content)
