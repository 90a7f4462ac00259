"""Files that people sent from the browser, each kept under a name."""

import hashlib
import os
import re
import uuid
from dataclasses import astuple, dataclass
from itertools import count
from pathlib import Path
from typing import IO

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.store.database import Database, now, writing_to
from evenhand_warehouse.store.unfinished import Unfinished
from evenhand_warehouse.store.writing import sync_folder

LARGEST_UPLOAD = 500 * 10**6
LONGEST_NAME = 120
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
        """The newest first."""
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
        """Overwrites nothing: other content under a name that is taken becomes `name (2)`."""
        name = _tidy(name)
        with writing_to(self.folder), self._unfinished.writing("uploads", uuid.uuid4().hex) as path:
            size, sha256 = self._receive(content, path, name)
            with self._database.transaction() as connection:
                for same in self.all():
                    if (same.name, same.sha256) == (name, sha256) and self.path(same).exists():
                        return same
                taken = [row[0] for row in connection.execute("SELECT name FROM uploads")]
                upload = Upload(path.name, _unused(name, taken), size, sha256, origin, author, now())
                connection.execute(
                    f"INSERT INTO uploads ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(upload)
                )
            return upload

    def _receive(self, content: IO[bytes], path: Path, name: str) -> tuple[int, str]:
        digest, size = hashlib.sha256(), 0
        with path.open("xb") as file:
            while block := content.read(2**20):
                digest.update(block)
                if (size := size + file.write(block)) > LARGEST_UPLOAD:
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
    """It is only ever shown, and never part of a path."""
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1])).strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise EvenhandError(f"A file's name needs 1 to {LONGEST_NAME} characters. Rename it.")
    return name


def _unused(name: str, taken: list[str]) -> str:
    stem, dot, endings = name.partition(".")
    names = (name if number == 1 else f"{stem} ({number}){dot}{endings}" for number in count(1))
    return next(each for each in names if not find(each, taken))
