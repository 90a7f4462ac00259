"""Measures a trial with the group engine, so that its figures mean what an audit's do."""

from typing import Any

import pyarrow as pa

from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.kinds.classification.outcomes import classification_outcomes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.writing import Draft, ModelOutcomes


def trial_measures(task: str) -> tuple[Measure, ...]:
    return regression.SUMMARY_MEASURES if task == "regression" else classification.SUMMARY_MEASURES


def score_split(task: str, groups: pa.Array, labels: pa.Array, model: ModelOutcomes) -> dict[str, Any]:
    """`groups` is null for anyone whose group may set no gap."""
    size = len(labels)
    draft = Draft(
        kind="classification",
        ids=pa.nulls(size, pa.string()),
        attributes={"group": groups},
        derived=frozenset(),
        sensitive=[],
        models=[model],
        tables={"truth": pa.table({"label": labels, "weight": pa.nulls(size, pa.float64())})},
        facts={"task": task, "adverse": False, "labelled": size - labels.null_count, "weighted": False},
        provenance=Provenance([], {}, []),
    )
    with Preview(draft) as run:
        outcomes = classification_outcomes(run, DecisionQuestion(by=("group",), min_size=1))
        cells = asked_cells(outcomes)
        summary = outcomes.summarise(cells)
        return {measure.name: summary[measure.name] for measure in trial_measures(task)} | outcomes.flags(
            cells
        )
