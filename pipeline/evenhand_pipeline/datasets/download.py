"""Downloads, checked against their published hashes and kept for next time."""

import os
from dataclasses import dataclass
from pathlib import Path

from evenhand_pipeline import progress
from evenhand_warehouse.errors import EvenhandError

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def data_folder() -> Path:
    if chosen := os.environ.get("EVENHAND_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("evenhand"))


def fetch(download: Download, folder: Path) -> Path:
    """A file that is already there is used as it is."""
    path = folder / download.name
    if path.exists():
        return path
    import pooch

    progress.report(f"Downloading {download.name}")
    pooch.get_logger().setLevel("WARNING")
    by_hand = f"Try again, or save it by hand as {path}, or set EVENHAND_DATA to another folder."
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        pooch.retrieve(
            download.url, f"sha256:{download.sha256}", download.name, folder, downloader=downloader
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
