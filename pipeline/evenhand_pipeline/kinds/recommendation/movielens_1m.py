"""The layout of MovieLens 1M's users.dat and movies.dat: no header, `::` between fields, and no quoting.

A file is known by its first line, since an upload may have any name.
"""

import codecs
import re

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import files
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.typed import typed_table
from evenhand_warehouse.categories import as_categories
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.wording import counted

SEPARATOR = "::"
COLUMNS = {
    "users": ["user", "gender", "age", "occupation", "zip_code"],
    "items": ["item", "title", "genres"],
}
FIRST_LINES = {
    "users": re.compile(r"\d+::[FM]?::\d*::\d*::[^:]*"),
    "items": re.compile(r"\d+::((?!::).)*::[^:]*"),  # a title may hold one colon, but not two together
    "test": re.compile(r"\d+::\d+::[\d.]+::\d+"),  # ratings.dat, which the ordinary reader can split
}
AGE_BANDS = {
    1: "under 18",
    18: "18 to 24",
    25: "25 to 34",
    35: "35 to 44",
    45: "45 to 49",
    50: "50 to 55",
    56: "56 and over",
}


def has_layout(file: files.Stream, role: str) -> bool:
    """Whether a file starts as MovieLens's does for the option `role`."""
    start = file.head().removeprefix(codecs.BOM_UTF8).decode("latin-1")
    first_line = re.split(r"[\r\n]", start.lstrip())[0]
    return FIRST_LINES[role].fullmatch(first_line) is not None


def read(file: files.File, role: str) -> Table:
    """Reads a file of users or of items that has this layout."""
    names = COLUMNS[role]
    line_numbers, rows = _split(file, names)
    columns = {}
    for index, name in enumerate(names):
        columns[name] = pa.array([row[index] for row in rows], pa.string())

    def place(row: int) -> str:
        return f"line {line_numbers[max(row, 0)]}"

    note = f"{file.name} has no header, so its columns were taken for MovieLens's: {listing(names)}."
    if role == "users":
        columns["occupation"] = as_categories(_as_whole_numbers(columns["occupation"]))
        columns["age"] = _as_whole_numbers(columns["age"])
        if set(columns["age"].drop_null().to_pylist()) <= AGE_BANDS.keys():
            columns["age"] = as_categories(columns["age"], pa.array(list(AGE_BANDS)))
            meanings = ", ".join(f"{code} for {band}" for code, band in AGE_BANDS.items())
            note += f" Age and occupation are codes. Age is {meanings}."
    table = typed_table(file.name, names, list(columns.values()), sha256=file.sha256, place=place)
    table.notes.add(note)
    return table


def _split(file: files.File, names: list[str]) -> tuple[list[int], list[list[str]]]:
    """Returns the number and the fields of each line that is not blank."""
    line_numbers = []
    rows = []
    for number, line in enumerate(file.content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if not line.strip():
            continue
        fields = [field.strip() for field in _decode(line).split(SEPARATOR)]
        if len(fields) != len(names):
            raise EvenhandError(
                f"{file.name}, line {number}: it has {counted(len(fields), 'field')}, and the first has"
                f" {len(names)}. Write it as {SEPARATOR.join(names)}."
            )
        line_numbers.append(number)
        rows.append(fields)
    return line_numbers, rows


def _decode(line: bytes) -> str:
    """MovieLens 1M is in Latin-1, and 10M in UTF-8."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1")


def _as_whole_numbers(texts: pa.Array) -> pa.Array:
    """Returns numbers with a null for each blank, or the same texts if some are neither."""
    try:
        return pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.int64())
    except pa.ArrowInvalid:
        return texts
