"""Writes files so that they outlast a power cut, and hashes them."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option


def write_synced(path: Path, content: bytes | memoryview) -> None:
    """Writes a new file, and returns once it is on the disk."""
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Returns once the names of a folder's files are on the disk."""
    if os.name != "posix":  # Windows cannot open a folder to sync it
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sha256_of(path: Path) -> str | None:
    """Returns a file's hash, or None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turns a failure to write into a refusal that names the folder."""
    try:
        yield
    except OSError as error:
        raise EvenhandError(
            f"{folder} cannot be written ({error.strerror}). Check its permissions and free space, or name"
            f" another folder with {option('warehouse')}."
        ) from error
