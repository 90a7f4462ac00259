"""Opens the files that a user names, and unpacks those that are compressed."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, BinaryIO

import pyarrow as pa

from evenhand_pipeline.reading import glances
from evenhand_pipeline.reading.text import Text
from evenhand_warehouse.errors import EvenhandError, TooLargeError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Input

MAX_UNPACKED_BYTES = 2 * 10**9
MAX_COPIED_BYTES = 2**26
BLOCK_BYTES = 2**24
HEAD_BYTES = 4096

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
UNPACKING_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
# Members of an archive that are not its data: folders, hidden files, and a readme or a licence.
CLUTTER = r"(?i)/$|(^|/)(\.[^/]|__MACOSX/|(readme|licen[sc]e)(\.\w+)?$)"
WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True)
class File:
    """A whole file, unpacked and in memory."""

    name: str  # as the user gave it
    suffix: str
    content: bytes
    sha256: str  # of the file before it was unpacked

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, Path(name).suffix, content, hashlib.sha256(content).hexdigest())

    def as_input(self, role: str) -> Input:
        return Input(role, Path(self.name).name, self.sha256, len(self.content.splitlines()))

    def as_stream(self) -> "Stream":
        return Stream(name=self.name, suffix=self.suffix, origin=self.content, sha256=self.sha256)


@dataclass(frozen=True)
class Stream:
    """A file that can be read from its start as often as needed, and need not be in memory."""

    name: str
    suffix: str
    origin: Path | bytes
    sha256: str

    def open(self) -> BinaryIO:
        if isinstance(self.origin, Path):
            return self.origin.open("rb")
        return io.BytesIO(self.origin)

    def open_for_arrow(self) -> pa.NativeFile:
        if isinstance(self.origin, Path):
            return pa.OSFile(os.fsencode(self.origin))
        return pa.BufferReader(for_arrow(self.origin))

    def head(self) -> bytes:
        """Returns the first bytes, which tell the format."""
        with self.open() as opened:
            return opened.read(HEAD_BYTES)

    def read(self) -> bytes:
        with self.open() as opened:
            return opened.read()


@dataclass(frozen=True)
class Alias:
    """A path that messages and runs know by another name, as an upload's is."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


def name_of(path: str | os.PathLike[str]) -> str:
    if isinstance(path, Alias):
        return path.name
    return os.fspath(path)


def load(path: str | os.PathLike[str], role: str) -> File:
    """Reads a whole file, and unpacks it if it is compressed.

    Args:
        path: The file.
        role: The option that named it. Of several files in a zip, the one with this name is read.
    """
    name = name_of(path)
    with _refusing_unreadable(name, role):
        content = _expanded(path).read_bytes()
    sha256 = hashlib.sha256(content).hexdigest()
    try:
        content, inner_name = _unpack(content, name, role)
    except UNPACKING_ERRORS as error:
        raise EvenhandError(
            f"{name} cannot be unpacked ({error}). Make a new copy, with no password."
        ) from error
    return File(name=name, suffix=Path(inner_name).suffix.lower(), content=content, sha256=sha256)


def stream(path: str | os.PathLike[str], role: str) -> Stream:
    """Opens a file as `load` does, but leaves it on disk unless it is compressed or a pipe."""
    name = name_of(path)
    on_disk = _expanded(path)
    with _refusing_unreadable(name, role):
        if on_disk.is_file() and not _is_packed(on_disk):
            return Stream(
                name=name, suffix=Path(name).suffix.lower(), origin=on_disk, sha256=_digest(on_disk)
            )
    return load(path, role).as_stream()


def as_utf8(file: File, notes: Notes) -> bytes:
    """Returns a text file's content in UTF-8, and notes an encoding that had to be guessed."""
    return Text(file.name, file.as_stream().open, notes).whole()


def read_toml(path: str | os.PathLike[str], role: str) -> dict[str, Any]:
    file = load(path, role)
    try:
        return tomllib.loads(as_utf8(file, Notes()).decode())
    except tomllib.TOMLDecodeError as error:
        raise EvenhandError(f"{file.name} is not TOML: {error}. Fix that line.") from error


def for_arrow(content: bytes) -> pa.Buffer:
    """Copies bytes into Arrow's own memory, unless they are many.

    Arrow's threads abort the process if they let go of Python's bytes just as it exits.
    """
    if len(content) > MAX_COPIED_BYTES:
        return pa.py_buffer(content)
    copy = pa.BufferOutputStream()
    copy.write(content)
    return copy.getvalue()


def _expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on ~nobody)


@contextmanager
def _refusing_unreadable(name: str, role: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise EvenhandError(
            f"{name}: there is no such file. Check the path given to {option(role)}."
        ) from None
    except OSError as error:
        raise EvenhandError(
            f"{name}: {error.strerror}. Give {option(role)} a file that can be read."
        ) from error


def _digest(path: Path) -> str:
    if glances.current():  # nothing is stored, so there is no need to read to the end for it
        return ""
    with path.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _is_packed(path: Path) -> bool:
    with path.open("rb") as opened:
        return opened.read(HEAD_BYTES).startswith((*DECOMPRESSORS, *ZIP_SIGNATURES))


def _unpack(content: bytes, name: str, role: str) -> tuple[bytes, str]:
    """Returns the content and the name of the file inside, or of the file itself if it is not packed."""
    inner_name = name.lower()
    for signature, decompressor in DECOMPRESSORS.items():
        if content.startswith(signature):
            content = _read_within_limit(decompressor(io.BytesIO(content)), name)
            inner_name = re.sub(r"\.(gz|bz2|xz)$", "", inner_name)
    if content.startswith(ZIP_SIGNATURES):
        return _unzip(content, name, role)
    return content, inner_name


def _unzip(content: bytes, name: str, role: str) -> tuple[bytes, str]:
    """Returns its one file, or the one named for the role. A workbook is a zip too, and stays whole."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if WORKBOOK_MEMBERS & set(archive.namelist()):
            _require_within_limit(sum(member.file_size for member in archive.infolist()), name)
            return content, "workbook.xlsx"
        members = [member for member in archive.namelist() if not re.search(CLUTTER, member)]
        named = [member for member in members if Path(member).name.lower().partition(".")[0] == role]
        candidates = named or members
        if len(candidates) != 1:
            raise EvenhandError(
                f"{name} holds {listing(members) or 'no table'}. Unpack it, and give one file."
            )
        return _read_within_limit(archive.open(candidates[0]), name), candidates[0]


def _read_within_limit(unpacking: IO[bytes], name: str) -> bytes:
    """Measures a file before keeping it, since a small one can unpack to more than any memory holds."""
    first_block = unpacking.read(BLOCK_BYTES)
    size = len(first_block)
    _require_within_limit(size, name)
    if size < BLOCK_BYTES:
        return first_block
    while block := unpacking.read(BLOCK_BYTES):
        size += len(block)
        _require_within_limit(size, name)
    unpacking.seek(0)
    return unpacking.read(size)


def _require_within_limit(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLargeError(
            f"{name} unpacks to over {MAX_UNPACKED_BYTES / 1e9:g} GB, which is the limit. Save it as Parquet."
        )
