"""What the manifest of many ranked lists says of the run and of each model.

A subject is one candidate in one query. Beside `subjects`, a run has these tables:

- `pools`, with a row for each subject: `pool` and `person`, which number its query and its candidate from 0,
  `pool_size`, and `relevance`, which is null if its query was not judged. A pool's rows are together.
- `queries`, with a row for each `pool`: its `query`, as the log names it.
- `unreturned`, with the `pool` and `relevance` of each relevant candidate whom no model returned.
  They are in no pool, but a query's ideal list holds them.
- Each model's, with a row for each subject: its `score` if it has one, its `rank` with ties broken at random,
  `first`, the best rank of those tied with it, `tied`, their number, and `ranked`, how many of the pool have
  a rank. A candidate whom the model leaves out has only the last.

With relevance, `pools` also has `peers`, which numbers from 0 the sets of two or more candidates who share a
pool and a grade. Each model's then has `pairs_won`, the share of the pool's less relevant candidates whom the
subject is ranked above, and `pairs_won_by_peers`, the mean of that in the subject's set.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from evenhand_warehouse.store.facts import StoredFacts

if TYPE_CHECKING:
    from evenhand_warehouse.store.manifest import Manifest, Model


@dataclass(frozen=True, kw_only=True)
class RunFacts(StoredFacts):
    """What holds for all of a run's models.

    Attributes:
        queries: How many there are.
        people: The number of distinct candidates. It is that of the subjects unless some recur.
        largest_pool: The most candidates that a query has.
        usual_top: The places that count unless a question says otherwise.
        of_queries: The attributes that are the same for all of a query's candidates.
        of_people: The others that are the same in all of a candidate's rows.
        has_relevance: Whether candidates were judged for relevance.
        grades: How many grades of relevance there are, for telling who is equally relevant.
        grades_are_cut: Whether relevance has so many values that a grade joins several.
        cut_at: The length of its lists, if the log seems to hold only the results that were shown.
    """

    queries: int
    people: int
    largest_pool: int
    usual_top: int
    of_queries: Sequence[str]
    of_people: Sequence[str]
    has_relevance: bool
    grades: int = 0
    grades_are_cut: bool = False
    cut_at: int | None = None

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls._from_stored(manifest.facts)


@dataclass(frozen=True, kw_only=True)
class ModelFacts(StoredFacts):
    """What holds for one model's lists.

    Attributes:
        tied: How many rows share their place with another.
        unranked: How many have no rank.
        base: The label of the model that a re-ranker re-ranked.
    """

    tied: int
    unranked: int
    base: str | None = None

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls._from_stored(model.facts)
