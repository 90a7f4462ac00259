"""Writes a set of files without losing any that are there."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from evenhand_warehouse.errors import EvenhandError


def save_files(folder: Path, files: dict[str, bytes]) -> list[Path]:
    """Writes each content under its name, and returns the paths. Refuses to replace a different file."""
    paths = {folder / name: content for name, content in files.items()}
    try:
        for path, content in paths.items():
            if path.exists() and path.read_bytes() != content:
                raise EvenhandError(f"{path} exists and would be lost. Remove it, or choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in paths.items():
            # Renamed into place, so that a file cut short is never taken for a whole one.
            partial = path.with_name(f".{path.name}.{os.getpid()}")
            partial.write_bytes(content)
            partial.replace(path)
    except OSError as error:
        raise EvenhandError(
            f"{folder} cannot be written ({error.strerror}). Choose another folder."
        ) from error
    return list(paths)


def save_tables(folder: Path, tables: dict[str, pa.Table]) -> list[Path]:
    """Writes each table as `<name>.csv`, and returns the paths."""
    unquoted = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    files = {}
    for name, table in tables.items():
        rows = pa.BufferOutputStream()
        try:
            pyarrow.csv.write_csv(table, rows, unquoted)
        except pa.ArrowInvalid as error:
            raise EvenhandError(
                "A name to generate holds a comma, a quotation mark or a line break. Remove it."
            ) from error
        files[f"{name}.csv"] = rows.getvalue().to_pybytes()
    return save_files(folder, files)
