"""Runs work for a surface that has its own names for options: a command, a form or a file in TOML."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Naming, as_key, naming_options, worded


@contextmanager
def on_surface(naming: Naming) -> Iterator[None]:
    """Names options in this way meanwhile, and for good in any error that comes out."""
    with naming_options(naming):
        try:
            yield
        except EvenhandError as error:
            raise type(error)(*map(worded, error.lines)) from error


@contextmanager
def reading_toml(path: str | os.PathLike[str]) -> Iterator[None]:
    """Makes any error meanwhile name the file, and name options as the keys that they are in it."""
    try:
        with on_surface(as_key):
            yield
    except EvenhandError as error:
        raise EvenhandError(f"{os.fspath(path)}: {error}") from error
