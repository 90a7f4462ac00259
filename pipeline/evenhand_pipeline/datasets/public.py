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
    """A public data set, and how to get and read it.

    Attributes:
        key: Its name, and that of its folder.
        command: The verb that audits it.
        description: What it holds, in a line.
        credit: Who published it.
        terms: The terms of its use.
        downloads: Its files as they were published.
        files: The name of the file for each option that it stands in for.
        sensitive: The attributes that its audit opens on.
        convert: Makes `files` from the downloads, where they differ.
        options: How its files are read, unless the user says otherwise.
        derived: Attributes that are searched only when asked for.
        training: How it is read to train models on, if it can be.
        caveat: A known fault, which goes wherever the data set is named.
    """

    key: str
    command: str
    description: str
    credit: str
    terms: str
    downloads: tuple[Download, ...]
    files: dict[str, str]
    sensitive: tuple[str, ...]
    convert: Callable[[Sequence[Path]], dict[str, bytes]] | None = None
    options: dict[str, Any] = field(default_factory=dict)
    derived: frozenset[str] = frozenset()
    training: dict[str, Any] | None = None
    caveat: str = ""

    @property
    def origin(self) -> str:
        """What a run says of where its data came from."""
        return f"{self.description}. From {self.credit}. {self.caveat}".strip()

    @property
    def present(self) -> bool:
        """Whether it can be used without a download."""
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
        """Returns a source for each role, and downloads what is missing."""
        folder = data_folder() / self.key
        paths = {role: folder / name for role, name in self.files.items()}
        if self._has(self.files.values()):
            return paths
        originals = [fetch(download, folder) for download in self.downloads]
        if not originals or self.convert is None:
            return paths
        # What is converted stays in memory, since the folder may be read-only.
        converted = self.convert(originals)
        return {role: File.of(f"{self.key}/{name}", converted[name]) for role, name in self.files.items()}

    def _has(self, names: Iterable[str]) -> bool:
        return all((data_folder() / self.key / name).exists() for name in names)


def dataset_for(key: str, datasets: Iterable[Dataset], files: dict[str, Any]) -> Dataset:
    """Returns the data set that a user named, and refuses files beside it.

    Args:
        key: Its name, in any letter case.
        datasets: Those to choose from.
        files: The options for which it stands in, with the values that the user gave them.
    """
    for name, source in files.items():
        if source is not None:
            raise EvenhandError(
                f"{option('dataset')} brings its own files, so it cannot go with {option(name)}. Give one"
                " of them."
            )
    known = {dataset.key: dataset for dataset in datasets}
    return known[choose(key, known, what="data set", place=option("dataset"))]
