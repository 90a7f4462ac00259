"""Reads each input of a recommendation audit as a table, including those that come with no header."""

import os
import re
from dataclasses import replace
from itertools import chain
from typing import Any

from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation import matrices, movielens_1m
from evenhand_pipeline.kinds.recommendation.columns import USUAL_NAMES
from evenhand_pipeline.reading import files
from evenhand_pipeline.reading.bare_tables import starts_with_a_person
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import HEADER, Table
from evenhand_warehouse.errors import EvenhandError, listing

LOG_ROLES = ("interactions", "test")
HEADER_NAMES = ("id", *chain.from_iterable(USUAL_NAMES.values()))
LIKE_A_RATING = re.compile(r"-?[0-9]{1,3}([.,][0-9]+)?")


def read_rows(source: Any, role: str) -> Table:
    """Reads what was given to the option `role`, and refuses a table with no rows."""
    if role in LOG_ROLES and sparse.issparse(source):
        return matrices.read_matrix(source, role)
    if role in movielens_1m.COLUMNS and isinstance(source, str | os.PathLike):
        progress.report(f"Reading {files.name_of(source)}")
        source = files.load(source, role)  # once, since it may be a pipe
        if movielens_1m.has_layout(source.as_stream(), role):
            return movielens_1m.read(source, role)

    table = read_table(source, role, HEADER_NAMES)
    if _header_looks_like_data(table):
        if role in LOG_ROLES and 2 <= len(table.names) <= 4:
            table = _with_usual_header(table)
        elif role == "users" and _is_of_bare_users(table):
            table = _with_users_first(table)
        elif re.match(NUMBER, table.names[0]):
            table.notes.add(
                f"{table.name}, {table.place(HEADER)}: this was taken for the header, though it"
                " starts with a number.",
                advice="If it is data, add a header above it.",
            )
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it some, below a header.")
    return table


def preview(source: Any, role: str) -> Table | None:
    """Reads an upload as the build will, or returns None if the ordinary reader will do."""
    if role in ("interactions", "users"):
        return read_rows(source, role)
    # Other builders have a `test` too, so only a file that is plainly a recommender's is taken.
    if role in movielens_1m.FIRST_LINES and movielens_1m.has_layout(files.stream(source, role), role):
        return read_rows(source, role)
    return None


def _header_looks_like_data(table: Table) -> bool:
    if not table.untyped or table.usual_column(HEADER_NAMES):
        return False
    pandas_default = [str(place) for place in range(len(table.names))]
    if table.names == pandas_default:
        return False
    return any(re.match(NUMBER, name) for name in table.names)


def _is_of_bare_users(table: Table) -> bool:
    # MovieLens's users have been recognised by now, so a file with its separator is another of its files.
    return table.separator != movielens_1m.SEPARATOR and starts_with_a_person(table)


def _with_users_first(table: Table) -> Table:
    table.notes.add(f"{table.name} has no header, so its first column was taken for the user.")
    table = table.headless()
    return replace(table, names=["user", *table.names[1:]])


def _with_usual_header(table: Table) -> Table:
    """Takes the columns for a user, an item, and any rating and time, as in MovieLens's files."""
    names = ["user", "item"]
    for first_value in table.names[2:]:
        if LIKE_A_RATING.fullmatch(first_value):
            names.append("rating")
        else:
            names.append("time")
    if len(set(names)) < len(names):
        raise table.fault(
            HEADER, "this looks like data. Add a header above it, such as user,item,rating,time."
        )
    table.notes.add(f"{table.name} has no header, so its columns were taken for {listing(names)}.")
    return replace(table.headless(), names=names)
