"""One query: how to find it by name, who is in its pool, and where each model puts them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.values import MISSING, label_of
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.store.run import Run

LEFT_OUT = -1  # the group of a candidate whom the question does not keep


def pool_named(run: Run, name: str) -> int | None:
    """Returns the number of the query of a name. Case and outer spaces matter only if they settle which."""
    typed = quoting.text(name)
    found = run.query(
        f"SELECT pool, query = {typed} AS is_exact FROM {run.scan('queries')}"
        f" WHERE lower(trim(query)) = lower(trim({typed})) ORDER BY is_exact DESC LIMIT 2"
    ).to_pylist()
    if len(found) == 1 or (found and found[0]["is_exact"]):
        return int(found[0]["pool"])
    return None


def names_holding(run: Run, text: str, most: int) -> tuple[list[str], int]:
    """Returns the shortest few of the queries' names that hold some text, and how many there are in all."""
    found = run.query(
        f"SELECT query, count(*) OVER () AS matches FROM {run.scan('queries')}"
        f" WHERE contains(lower(query), lower(trim({quoting.text(text)})))"
        f" ORDER BY length(query), query LIMIT {most}"
    ).to_pylist()
    if not found:
        return [], 0
    return [row["query"] for row in found], found[0]["matches"]


@dataclass(frozen=True)
class Listing:
    """One model's list. Its arrays follow the pool's candidates, and are NaN for one whom it leaves out.

    Attributes:
        places: How many of its positions are the top.
        rank: Each one's position, with ties broken at random.
        first: The best rank of those who are tied with them.
        tied: The number of those.
        selected: Their part of a place in the top, and 0 for none.
    """

    label: str
    places: int
    rank: Floats
    first: Floats
    tied: Floats
    score: Floats
    selected: Floats

    @classmethod
    def of(cls, results: Places, pool: int) -> Self:
        arrays = ("rank", "first", "tied", "score", "selected")
        rows = _candidates(results, pool, ", ".join(["places", *arrays]))
        columns = {name: _as_floats(rows[name]) for name in arrays}
        return cls(results.model.label, int(rows["places"][0].as_py()), **columns)

    @property
    def length(self) -> int:
        return int((~np.isnan(self.rank)).sum())

    @property
    def order(self) -> Integers:
        """The candidates from first to last, and then any who have no rank."""
        return np.argsort(self.rank, kind="stable")


@dataclass(frozen=True)
class Pool:
    """All of a query's candidates. Those whom a filter leaves out are among them, since they hold places.

    Attributes:
        about: The query's own attributes, by name.
        group: Each candidate's row in the cells, or `LEFT_OUT`.
        relevance: Each one's, or NaN.
    """

    about: dict[str, str]
    ids: pa.ChunkedArray
    group: Integers
    relevance: Floats

    @classmethod
    def of(cls, results: Places, cells: Cells, pool: int) -> Self:
        attributes = [each for each in results.run.manifest.attributes if each.name in results.of_pools]
        columns = [
            "id",
            "relevance",
            f"coalesce({results.condition}, false) AS is_kept",
            key_columns(cells.partitions),
            *(attribute.column for attribute in attributes),
        ]
        rows = _candidates(results, pool, ", ".join(columns))
        group = np.full(len(rows), LEFT_OUT)
        group[np.asarray(rows["is_kept"])] = cells.locate(rows.filter(rows["is_kept"]))
        about = {}
        for attribute in attributes:
            value = rows[attribute.column][0].as_py()
            about[attribute.name] = MISSING if value is None else label_of(value)
        return cls(about, rows["id"], group, _as_floats(rows["relevance"]))

    def __len__(self) -> int:
        return len(self.group)

    def id_of(self, candidate: int) -> str:
        return str(self.ids[candidate].as_py())

    def by_chance(self, members: int, listing: Listing) -> float:
        """Returns the places in a list's top that its share of the pool would give a group of some size."""
        return members * listing.places / len(self)


def _candidates(results: Places, pool: int, columns: str) -> pa.Table:
    """Returns a row for each of a query's candidates, in the same order for every model."""
    return results.run.query(
        f"SELECT {columns} FROM ({results.everyone}) WHERE pool = {pool} ORDER BY person"
    )


def _as_floats(column: pa.ChunkedArray) -> Floats:
    return np.asarray(column.cast(pa.float64()), float)
