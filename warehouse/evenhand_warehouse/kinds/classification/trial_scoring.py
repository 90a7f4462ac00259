"""Measures a trial with the group engine, so that its figures mean what an audit's do."""

from typing import Any

import pyarrow as pa

from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kinds.classification.facts import RunFacts, Task
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.kinds.classification.outcomes import classification_outcomes
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.writing import Draft, ModelOutcomes


def score_split(model: ModelOutcomes, *, task: Task, groups: pa.Array, labels: pa.Array) -> dict[str, Any]:
    """Returns a model's summary measures and flags on the rows of one split.

    Args:
        model: Its predictions for those rows.
        task: Whether they are decisions or amounts.
        groups: Each row's group, or null if that group may set no gap.
        labels: Each row's true outcome, or null.
    """
    size = len(labels)
    facts = RunFacts(task=task, adverse=False, labelled=size - labels.null_count, weighted=False)
    draft = Draft(
        kind="classification",
        ids=pa.nulls(size, pa.string()),
        attributes={"group": groups},
        derived=frozenset(),
        sensitive=[],
        models=[model],
        tables={"truth": pa.table({"label": labels, "weight": pa.nulls(size, pa.float64())})},
        facts=facts.stored(),
        provenance=Provenance([], {}, []),
    )
    with Preview(draft) as run:
        outcomes = classification_outcomes(run, DecisionQuestion(by=("group",), min_size=1))
        cells = asked_cells(outcomes)
        summary = outcomes.summarise(cells)
        figures = {measure.name: summary[measure.name] for measure in outcomes.declared.summary}
        return figures | outcomes.flags(cells)
