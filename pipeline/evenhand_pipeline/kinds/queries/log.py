"""A log of ranked lists, once it has been read and checked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from evenhand_pipeline.kinds.queries.pools import Numbers, Pools
from evenhand_pipeline.kinds.queries.positions import Positions
from evenhand_pipeline.kinds.queries.relevance import Grades
from evenhand_warehouse.errors import choose
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.repeated import Repeated


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """One model's lists.

    Attributes:
        label: Its name in the audit.
        positions: The place that it gives each row.
        scores: Each row's score, or NaN, if the model has scores.
        method: A re-ranker's name, or "imported".
        parameters: A re-ranker's, as the manifest keeps them.
        base: The label of the model that it re-ranked.
    """

    label: str
    positions: Positions
    scores: Floats | None = None
    method: str = "imported"
    parameters: dict[str, Any] = field(default_factory=dict)
    base: str | None = None


@dataclass(frozen=True, kw_only=True)
class Relevance:
    """How well candidates suit their queries, from 0 up.

    Attributes:
        of_row: Each row's grade. It is NaN throughout a query that was not judged, and nowhere else.
        unreturned_pool: In rising order, the pool of each relevant candidate whom no model returned.
        unreturned_grade: The grades of those. They are in no pool, but a query's ideal list holds them.
    """

    of_row: Floats
    unreturned_pool: Numbers
    unreturned_grade: Floats

    @cached_property
    def grades(self) -> Grades:
        return Grades.of(self.of_row)


@dataclass(frozen=True, kw_only=True)
class Log:
    """A row for each candidate of each query, with each query's rows together.

    Attributes:
        pools: Which rows are whose.
        queries: The name of each pool's query.
        ids: Each person's id, and the number of each row's person.
        attributes: By name. The `values` of each are distinct.
        rankings: The models whose ranks or scores it holds.
        relevance: None if nobody was judged.
        notes: What the run will say of how it was built.
    """

    pools: Pools
    queries: pa.Array
    ids: Repeated
    attributes: dict[str, Repeated]
    rankings: list[Ranking]
    relevance: Relevance | None
    notes: Notes

    def attribute(self, name: str, place: str) -> tuple[str, Repeated]:
        """Returns an attribute with its exact name. `place` begins the refusal of one that the log lacks."""
        found = choose(name, self.attributes, what="attribute", place=place)
        return found, self.attributes[found]
