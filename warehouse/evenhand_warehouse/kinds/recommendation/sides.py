"""A stored run seen from the side of its items or providers, with what each gets under every model."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.recommendation.facets import CATEGORY, PROVIDER, how_to_add
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.options import Side, side_of
from evenhand_warehouse.kinds.recommendation.shown import with_tables
from evenhand_warehouse.kinds.recommendation.side_attributes import Catalogue, Subjects
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Floats, divide
from evenhand_warehouse.store.derived import DerivedRun, as_stored
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

# The columns that number the rows that move together.
BY_ITEM = "item_unit"
BY_PROVIDER = "provider_unit"
NAMES_THE_CATEGORY = re.compile(rf"\s*{CATEGORY}\s*($|!?=)", re.IGNORECASE)


class SideOfRun(DerivedRun):
    """A run whose subjects are its items, or its providers."""

    def __init__(self, stored: Run, side: Side, subjects: Subjects) -> None:
        manifest = stored.manifest
        models = [
            ModelOutcomes(
                model.label, model.method, _outcomes(stored, model, subjects), model.parameters, model.facts
            )
            for model in manifest.models
        ]
        draft = Draft(
            kind=manifest.kind,
            ids=subjects.ids,
            attributes=subjects.attributes,
            derived=subjects.derived,
            sensitive=[],
            models=models,
            tables={},
            facts=manifest.facts,
            provenance=manifest.provenance,
        )
        super().__init__(stored, draft)
        self.side = side
        self.subjects = subjects


def run_for(run: Run, question: Question) -> Run:
    """Returns the run whose subjects are those of the side that a question is about."""
    stored = as_stored(run)
    side = side_of(question)
    if side == "providers":
        return of_providers(stored)
    if side == "items":
        rules = (
            *question.by,
            *question.within,
            *question.where,
            *question.merge,
            *question.binary,
            *question.order,
        )
        return of_items(stored, by_category=any(NAMES_THE_CATEGORY.match(rule) for rule in rules))
    return stored


def side_of_run(run: Run) -> Side:
    """Returns who a run's subjects are."""
    if isinstance(run, SideOfRun):
        return run.side
    return "users"


def of_items(stored: Run, *, by_category: bool = False) -> SideOfRun:
    """Returns the run with a row for each item, or with `by_category` for each category of each."""
    catalogue = catalogue_of(stored)
    if by_category and catalogue.has_several_categories:
        return _remembered(stored, "items", catalogue.items_in_each_category)
    return _remembered(stored, "items", catalogue.items)


def of_providers(stored: Run) -> SideOfRun:
    """Returns the run with a row for each provider, or refuses if it has none."""
    catalogue = catalogue_of(stored)
    if not len(catalogue.providers):
        raise EvenhandError(
            f"{option('side', 'providers')}: the items of {stored.entry.reference} have no provider."
            f" {how_to_add(PROVIDER)}"
        )
    return _remembered(stored, "providers", catalogue.as_providers)


def total_exposure(stored: Run, model: Model) -> float:
    """Returns the exposure of all items together, where the first place in one list is 1."""
    exposure, _ = _of_each_item(stored, model)
    return float(exposure.sum())


def catalogue_of(stored: Run) -> Catalogue:
    """Returns a run's items, or refuses if they are its people."""
    if RunFacts.of(stored.manifest).links:
        raise EvenhandError(
            f"{stored.entry.audit} is an audit of links, whose items are its people. To see who gets"
            f" suggested, ask `groups`, `scan` or `check` with {option('measure', 'exposure')}."
        )
    return stored.remember("catalogue", lambda: Catalogue(stored))


def _remembered(stored: Run, side: Side, subjects: Callable[[], Subjects]) -> SideOfRun:
    return stored.remember(("side", subjects.__name__), lambda: SideOfRun(stored, side, subjects()))


def _outcomes(stored: Run, model: Model, subjects: Subjects) -> pa.Table:
    """Returns each subject's shares of the whole catalogue's exposure, items and demand."""
    exposure, demand = _of_each_item(stored, model)
    parts = subjects.parts
    return pa.table(
        {
            "exposure_share": _shares(parts.totals(exposure), exposure),
            "catalogue_share": parts.totals(np.ones(len(exposure))) / len(exposure),
            "demand_share": _shares(parts.totals(demand), demand),
            "listed": parts.totals(exposure) > 0,
            "subject_row": np.arange(len(subjects.ids)),
            BY_ITEM: _item_of_each(subjects),
            BY_PROVIDER: subjects.providers,
        }
    )


def _item_of_each(subjects: Subjects) -> pa.Array:
    """Returns a number that rows share only if they are of one item."""
    return subjects.ids.dictionary_encode().indices


def _shares(totals: Floats, of_each_item: Floats) -> pa.Array:
    """Of nothing, there are no shares."""
    return pa.array(divide(totals, of_each_item.sum()), from_pandas=True)


def _of_each_item(stored: Run, model: Model) -> tuple[Floats, Floats]:
    """Returns each item's exposure and demand, among the users who have held-out items."""
    return stored.remember(("exposure and demand", model.file), lambda: _add_up(stored, model))


def _add_up(stored: Run, model: Model) -> tuple[Floats, Floats]:
    size = RunFacts.of(stored.manifest).items
    rows = stored.query(f"""
        {with_tables(stored, model, "true")}
        SELECT item_row, sum(exposure) AS exposure, 0 AS demand FROM shown GROUP BY item_row
        UNION ALL SELECT item_row, 0, count(*) FROM chosen GROUP BY item_row
    """)
    items = np.asarray(rows["item_row"], np.int64)
    exposure = np.bincount(items, np.asarray(rows["exposure"], float), size)
    demand = np.bincount(items, np.asarray(rows["demand"], float), size)
    return exposure.astype(float), demand.astype(float)
