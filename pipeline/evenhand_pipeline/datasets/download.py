"""Downloads, checked against their published hashes and kept for next time."""

import os
from dataclasses import dataclass
from pathlib import Path

from evenhand_pipeline import progress
from evenhand_warehouse.errors import EvenhandError

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Download:
    """A published file, and the hash that it must have."""

    url: str
    sha256: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def data_folder() -> Path:
    """Returns where data sets are kept: in EVENHAND_DATA, or else in the user's cache."""
    if chosen := os.environ.get("EVENHAND_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("evenhand"))


def fetch(download: Download, folder: Path) -> Path:
    """Downloads a file into a folder, and returns its path. One that is already there is used as it is."""
    path = folder / download.name
    if path.exists():
        return path
    import pooch

    progress.report(f"Downloading {download.name}")
    pooch.get_logger().setLevel("WARNING")
    by_hand = f"Try again, or save it by hand as {path}, or set EVENHAND_DATA to another folder."
    try:
        pooch.retrieve(
            url=download.url,
            known_hash=f"sha256:{download.sha256}",
            fname=download.name,
            path=folder,
            downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS),
        )
    except OSError as error:
        raise EvenhandError(
            f"{download.url} cannot be downloaded ({type(error).__name__}). {by_hand}"
        ) from error
    except ValueError as error:
        raise EvenhandError(
            f"{download.url} does not match its checksum, so it was discarded. {by_hand}"
        ) from error
    return path
