"""Options that come from a file in TOML."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import as_key, naming_options


@contextmanager
def reading_toml(path: str | os.PathLike[str]) -> Iterator[None]:
    """Makes any error meanwhile name the file, and name options as the keys that they are in it."""
    with naming_options(as_key):
        try:
            yield
        except EvenhandError as error:
            raise EvenhandError(f"{os.fspath(path)}: {error}") from error
