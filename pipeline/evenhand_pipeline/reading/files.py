"""From a path to bytes, and from bytes to UTF-8."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError, TooLargeError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Input

LARGEST_UNPACKED = 2 * 10**9
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
PACKED: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
CLUTTER = r"(?i)/$|(^|/)(\.[^/]|__MACOSX/|(readme|licen[sc]e)(\.\w+)?$)"
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class File:
    name: str  # as the user gave it
    suffix: str
    content: bytes  # unpacked
    sha256: str

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, Path(name).suffix, content, hashlib.sha256(content).hexdigest())

    def as_input(self, role: str) -> Input:
        return Input(role, Path(self.name).name, self.sha256, len(self.content.splitlines()))


@dataclass(frozen=True)
class Alias:
    """A path that messages and runs know by another name, as an upload's is."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


def name_of(path: str | os.PathLike[str]) -> str:
    return path.name if isinstance(path, Alias) else os.fspath(path)


def load(path: str | os.PathLike[str], role: str) -> File:
    name = name_of(path)
    try:
        content = Path(os.path.expanduser(path)).read_bytes()  # noqa: PTH111 (pathlib's raises on ~nobody)
    except FileNotFoundError:
        raise EvenhandError(
            f"{name}: there is no such file. Check the path given to {option(role)}."
        ) from None
    except OSError as error:
        raise EvenhandError(
            f"{name}: {error.strerror}. Give {option(role)} a file that can be read."
        ) from error
    sha256 = hashlib.sha256(content).hexdigest()
    inner = name.lower()
    try:
        for start, opener in PACKED.items():
            if content.startswith(start):
                content, inner = (
                    unpacked(opener(io.BytesIO(content)), name),
                    re.sub(r"\.(gz|bz2|xz)$", "", inner),
                )
        if content.startswith(ZIP):
            content, inner = _from_zip(content, name, role)
    except DAMAGED as error:
        raise EvenhandError(
            f"{name} cannot be unpacked ({error}). Make a new copy, with no password."
        ) from error
    return File(name, Path(inner).suffix.lower(), content, sha256)


def _from_zip(content: bytes, name: str, role: str) -> tuple[bytes, str]:
    """Its one file, or the one that is named for the role. A workbook is a zip too, and stays whole."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            _require_unpackable(sum(each.file_size for each in archive.infolist()), name)
            return content, "workbook.xlsx"
        members = [each for each in archive.namelist() if not re.search(CLUTTER, each)]
        named = [each for each in members if Path(each).name.lower().partition(".")[0] == role]
        if len(chosen := named or members) != 1:
            raise EvenhandError(
                f"{name} holds {listing(members) or 'no table'}. Unpack it, and give one file."
            )
        return unpacked(archive.open(chosen[0]), name), chosen[0]


def _require_unpackable(size: int, name: str) -> None:
    if size > LARGEST_UNPACKED:
        raise TooLargeError(
            f"{name} unpacks to over {LARGEST_UNPACKED / 1e9:g} GB, which is the limit. Save it as Parquet."
        )


def unpacked(stream: io.BufferedIOBase | IO[bytes], name: str) -> bytes:
    """Measured before it is kept, since a small file can unpack to more than any memory holds."""
    size = 0
    while block := stream.read(2**24):
        _require_unpackable(size := size + len(block), name)
        if size == len(block) < 2**24:
            return block
    stream.seek(0)
    return stream.read(size)


def read_toml(path: str | os.PathLike[str], role: str) -> dict[str, Any]:
    file = load(path, role)
    try:
        return tomllib.loads(as_utf8(file, Notes()).decode())
    except tomllib.TOMLDecodeError as error:
        raise EvenhandError(f"{file.name} is not TOML: {error}. Fix that line.") from error


def for_arrow(content: bytes) -> pa.Buffer:
    """Arrow's threads abort the process if they let go of Python's bytes just as it exits."""
    if len(content) > 2**26:
        return pa.py_buffer(content)
    copy = pa.BufferOutputStream()
    copy.write(content)
    return copy.getvalue()


def as_utf8(file: File, notes: Notes) -> bytes:
    content = file.content.removeprefix(codecs.BOM_UTF8)
    encoding = next((name for mark, name in MARKS.items() if content.startswith(mark)), None)
    if encoding is None and re.match(rb"([^\0]\0){4}|(\0[^\0]){4}", content):  # UTF-16 without its mark
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    if encoding is None and (zero := content.find(b"\0")) >= 0:
        if (line := len(content[: zero + 1].splitlines())) > 1 and content.count(b"\0") < 10:
            raise EvenhandError(f"{file.name}, line {line}: it holds a NUL character. Remove that.")
        raise _not_text(file)
    try:
        if encoding:
            return content.decode(encoding).encode()
        if not content.isascii():
            content.decode()
        return content
    except UnicodeDecodeError as error:
        if encoding:
            raise _not_text(file) from error
        line = len(content[: error.start + 1].splitlines())
    try:
        # Where UTF-8 letters stand beside the bad byte, either reading would garble some names.
        if not content.decode(errors="ignore").isascii():
            raise ValueError("mixed encodings")
        converted = content.decode("cp1252").encode()
    except ValueError as error:
        raise EvenhandError(
            f"{file.name}, line {line}: the encoding is unclear or mixed. Save the file as UTF-8."
        ) from error
    notes.add(f"{file.name} is not UTF-8 (see line {line}), so it was read as Windows-1252.")
    return converted


def _not_text(file: File) -> EvenhandError:
    return EvenhandError(
        f"{file.name} is neither text in a known encoding, nor a workbook or Parquet. Save it as UTF-8 CSV."
    )
