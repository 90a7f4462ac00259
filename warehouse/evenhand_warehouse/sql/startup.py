"""For a process that only runs one query."""

import sys


class _NoPandas:
    """An import hook that finds nothing, and says that pandas is not installed."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)


def do_without_pandas() -> None:
    """Hides pandas. Arrow and DuckDB import it if they can, which takes longer than most queries."""
    sys.meta_path.insert(0, _NoPandas())
