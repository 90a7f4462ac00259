"""A public data set that can stand in for a user's files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evenhand_pipeline.datasets.download import Download, data_folder, fetch
from evenhand_pipeline.reading.files import File
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option


@dataclass(frozen=True)
class Dataset:
    key: str
    command: str
    description: str
    credit: str
    terms: str
    downloads: tuple[Download, ...]
    files: dict[str, str]  # by role
    sensitive: tuple[str, ...]
    convert: Callable[[Sequence[Path]], dict[str, bytes]] | None = None
    options: dict[str, Any] = field(default_factory=dict)  # how its files are read
    derived: frozenset[str] = frozenset()  # attributes that are searched only when asked for
    training: dict[str, Any] | None = None  # how an experiment reads it
    caveat: str = ""  # a known fault, which goes wherever the data set is named

    @property
    def origin(self) -> str:
        return f"{self.description}. From {self.credit}. {self.caveat}".strip()

    @property
    def present(self) -> bool:
        return self._has(self.files.values()) or self._has(download.name for download in self.downloads)

    def describe(self) -> dict[str, Any]:
        """Returns its row in the list of data sets."""
        return {
            "key": self.key,
            "command": self.command,
            "downloaded": self.present,
            "terms": self.terms,
            "description": self.description,
            "credit": self.credit,
            "caveat": self.caveat or None,
        }

    def obtain(self) -> dict[str, Any]:
        """A source for each role. What is converted stays in memory, since the folder may be read-only."""
        folder = data_folder() / self.key
        originals = [] if self._has(self.files.values()) else [fetch(each, folder) for each in self.downloads]
        if not (originals and self.convert):
            return {role: folder / name for role, name in self.files.items()}
        converted = self.convert(originals)
        return {role: File.of(f"{self.key}/{name}", converted[name]) for role, name in self.files.items()}

    def _has(self, names: Iterable[str]) -> bool:
        return all((data_folder() / self.key / name).exists() for name in names)


def dataset_for(key: str, datasets: Iterable[Dataset], files: dict[str, Any]) -> Dataset:
    """Returns the data set of that key. `files` are the options for which it stands in, with their values."""
    for name, source in files.items():
        if source is not None:
            raise EvenhandError(
                f"{option('dataset')} brings its own files, so it cannot go with {option(name)}. Give one of them."
            )
    known = {dataset.key: dataset for dataset in datasets}
    return known[choose(key, known, what="data set", place=option("dataset"))]
