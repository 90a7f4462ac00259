"""A report's forms, and how one is saved."""

import io
import os
import zipfile
from pathlib import Path

from evenhand_dashboard.report.as_html import as_html
from evenhand_dashboard.report.as_workbook import as_workbook
from evenhand_warehouse.errors import EvenhandError

WRITERS = {".html": as_html, ".xlsx": as_workbook}


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in WRITERS:
        raise EvenhandError(f"--output {path}: give a name that ends in .html or .xlsx.")
    return path.suffix.lower()


def save(path: Path, content: bytes) -> None:
    """Replaces an earlier report and no other file, since a workbook may be the audit's own input."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        if path.exists() and not _is_report(path.read_bytes()):
            raise EvenhandError(f"{path} exists, and is no report of evenhand's. Choose another --output.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise EvenhandError(
            f"{path} cannot be written ({error.strerror}). Choose another --output."
        ) from error


def _is_report(content: bytes) -> bool:
    try:
        return b"<cp:category>evenhand<" in zipfile.ZipFile(io.BytesIO(content)).read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError):
        return not content or b'<meta name="generator" content="evenhand">' in content[:200]
