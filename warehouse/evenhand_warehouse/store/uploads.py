"""Files that people sent from the browser, each kept under a name."""

import hashlib
import os
import re
import uuid
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import IO

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.store.database import Database, now
from evenhand_warehouse.store.disk import sync_folder, writing_to
from evenhand_warehouse.store.unfinished import Unfinished

LARGEST_UPLOAD = 500 * 10**6
MAX_NAME_LENGTH = 120
BLOCK_BYTES = 2**20
COLUMNS = "id, name, size, sha256, origin, author, created"


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    size: int
    sha256: str
    origin: str  # says so, if the data is generated
    author: str
    created: str


class Uploads:
    def __init__(self, database: Database, folder: Path, unfinished: Unfinished) -> None:
        self._unfinished = unfinished
        self._database = database
        self.folder = folder

    def all(self) -> list[Upload]:
        """Returns those that were not removed, the newest first."""
        rows = self._database.rows(f"SELECT {COLUMNS} FROM uploads WHERE removed IS NULL ORDER BY rowid DESC")
        return [Upload(*row) for row in rows]

    def get(self, upload_id: object) -> Upload:
        for upload in self.all():
            if upload.id == upload_id:
                return upload
        raise EvenhandError("That file is not among the uploads, or has been removed. Choose another.")

    def path(self, upload: Upload) -> Path:
        return self.folder / upload.id

    def add(self, name: str, content: IO[bytes], author: str, origin: str = "") -> Upload:
        """Keeps a file, and overwrites nothing: other content under a name that is taken becomes `name (2)`.

        Args:
            name: The file's name, as the browser gave it.
            content: Its bytes.
            author: Who sent it.
            origin: The word that the data is generated, if it is.
        """
        name = _tidy(name)
        with writing_to(self.folder), self._unfinished.writing("uploads", uuid.uuid4().hex) as path:
            size, sha256 = self._receive(content, path, name)
            with self._database.transaction() as connection:
                for earlier in self.all():
                    if earlier.name == name and earlier.sha256 == sha256 and self.path(earlier).exists():
                        return earlier
                taken = [row[0] for row in connection.execute("SELECT name FROM uploads")]
                upload = Upload(
                    id=path.name,
                    name=_unused(name, taken),
                    size=size,
                    sha256=sha256,
                    origin=origin,
                    author=author,
                    created=now(),
                )
                connection.execute(
                    f"INSERT INTO uploads ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(upload)
                )
            return upload

    def _receive(self, content: IO[bytes], path: Path, name: str) -> tuple[int, str]:
        """Copies the content to the path and syncs it. Returns its size and hash."""
        digest = hashlib.sha256()
        size = 0
        with path.open("xb") as file:
            while block := content.read(BLOCK_BYTES):
                digest.update(block)
                size += file.write(block)
                if size > LARGEST_UPLOAD:
                    raise EvenhandError(
                        f"{name} is over {LARGEST_UPLOAD / 1e6:,.0f} MB. Pack it with gzip, or build its"
                        " audit from the command line."
                    )
            file.flush()
            os.fsync(file.fileno())
        sync_folder(self.folder)
        if not size:
            raise EvenhandError(f"{name} is empty. Give a file with a header and at least one row.")
        return size, digest.hexdigest()


def _tidy(name: str) -> str:
    """Returns a file's name without folders or control characters. It is only shown, and never in a path."""
    without_folders = re.split(r"[/\\]", name)[-1]
    name = "".join(character for character in without_folders if character.isprintable()).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise EvenhandError(f"A file's name needs 1 to {MAX_NAME_LENGTH} characters. Rename it.")
    return name


def _unused(name: str, taken: list[str]) -> str:
    """Returns the name, or the first of `name (2)`, `name (3)` and so on that is not taken."""
    stem, dot, endings = name.partition(".")
    number = 1
    while find(name, taken):
        number += 1
        name = f"{stem} ({number}){dot}{endings}"
    return name
