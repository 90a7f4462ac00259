"""Finds the re-rankers that a request names, and fits them to its log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline.choosing import Given, require_new_label
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.kinds.queries.models import RERANKERS
from evenhand_pipeline.kinds.queries.models.reranker import Reranker
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted


@dataclass(frozen=True, kw_only=True)
class Remedy:
    """One re-ranker to run.

    Attributes:
        label: Its name in the audit.
        place: Where the user named it, for messages.
        method: The built-in model's name.
        reranker: That model, with its parameters.
    """

    label: str
    place: str
    method: str
    reranker: Reranker

    def base_in(self, log: Log, earlier: Sequence[str]) -> str:
        """Returns the label of the model to re-rank, given those of the models that come before this one."""
        require_new_label(self.label, self.place, earlier)
        if self.reranker.base:
            return choose(self.reranker.base, earlier, what="earlier model", place=f"{self.place}: base=")
        if len(log.rankings) > 1:
            log.notes.add(
                f"{self.label} re-ranks {earlier[0]}, the first of the log's models.",
                advice="Choose another with base=.",
            )
        return earlier[0]

    def groups_in(self, log: Log) -> Integers:
        """Returns the number of each row's group."""
        try:
            columns = [log.attribute(name, "attribute=") for name in self.reranker.attribute]
            groups = self.reranker.groups_of(columns, log.notes)
        except EvenhandError as error:
            first_line, *other_lines = error.lines
            raise EvenhandError(f"{self.place}: {first_line}", *other_lines) from error

        starts = log.pools.starts[:-1]
        if (np.minimum.reduceat(groups, starts) == np.maximum.reduceat(groups, starts)).all():
            names = listing([name for name, _ in columns])
            raise EvenhandError(
                f"{self.place}: no query has candidates of two groups by {names}, so there is nothing to"
                " balance. Give attribute= something that differs within a pool, such as gender."
            )
        for name, column in columns:
            if missing := column.null_count:
                log.notes.add(
                    f"{name} is missing in {counted(missing, 'row')}. {self.label} takes those candidates to"
                    f" be {self.reranker.takes_missing_as}."
                )
        return groups


def choose_remedies(models: Sequence[Any]) -> list[Remedy]:
    """Returns the re-rankers to run: one for each combination of values that a model is to try."""
    remedies = []
    for model in models:
        given = Given.of(model)
        place = given.spec.place
        if given.own is not None or "." in given.spec.name:
            raise EvenhandError(
                f"{place}: only {listing(list(RERANKERS))} run on a log. To audit a ranker of your own, add"
                f" its order to the log as a column, and name that with {option('rank')} or"
                f" {option('score')}."
            )
        method = choose(given.spec.name, RERANKERS, what="re-ranker", place=place)
        for point in given.points():
            reranker = RERANKERS[method].from_spec(point.spec)
            remedies.append(Remedy(label=point.spec.label, place=place, method=method, reranker=reranker))
    return remedies
