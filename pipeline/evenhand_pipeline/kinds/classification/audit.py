"""Reads a table of decisions, and drafts the run."""

from dataclasses import replace

import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.classification.columns import OUTCOME_NAMES, find_outcome_columns, read_rows
from evenhand_pipeline.kinds.classification.outcomes import read_outcomes
from evenhand_pipeline.kinds.classification.request import ClassifyRequest
from evenhand_pipeline.kinds.classification.undecided import without_undecided
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_pipeline.reading.people import people_of
from evenhand_pipeline.reading.table import Column, with_notes_of
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.kinds.classification.facts import RunFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft
from evenhand_warehouse.wording import counted

# A run records these as its inputs, its origin, its sensitive attributes and its command.
RECORDED_ELSEWHERE = {"data", "attributes", "dataset", "sensitive", *Conventions.options()}


def draft_public_data(request: ClassifyRequest, dataset: Dataset) -> Draft:
    """Drafts the audit of a public data set, whose own options fill in what the request leaves out."""
    datasets_options = dataset.options | {"sensitive": dataset.sensitive}
    if request.prediction:  # they are audited in place of its scores
        datasets_options.pop("score", None)
        datasets_options.pop("threshold", None)
    left_out = {name: value for name, value in datasets_options.items() if not getattr(request, name)}
    draft = draft_classification(request.but(data=dataset.obtain()["data"], **left_out))
    provenance = replace(draft.provenance, origin=dataset.origin)
    return replace(draft, derived=draft.derived | dataset.derived, provenance=provenance)


def draft_classification(request: ClassifyRequest) -> Draft:
    """Drafts the audit of the request's own tables."""
    if request.data is None:
        raise EvenhandError(f"There is nothing to audit. Give {option('data')} or {option('dataset')}.")
    tables = {"data": read_rows(request.data, "data")}
    if request.attributes is not None:
        tables["attributes"] = read_rows(request.attributes, "attributes")
    data = tables["data"]
    notes = Notes()

    progress.report("Checking the outcomes")
    columns = find_outcome_columns(data, request, notes)
    left_out: dict[str, int] = {}
    if request.exclude:
        decisions = [*columns.predictions, *columns.scores]
        data, left_out = without_undecided(data, decisions, request.exclude, notes)
        columns = find_outcome_columns(data, request, notes)
    labels, models = read_outcomes(columns, request, notes)
    weight = data.column(request.weight, "weight") if request.weight else None
    weights = _read_weights(weight, len(data))
    if columns.label:
        _check_labels(columns.label, labels, notes)

    progress.report("Reading the attributes")
    not_attributes = [column for column in (columns.label, weight, *columns.models) if column]
    people = people_of(request, data, tables=tables, not_attributes=not_attributes, notes=notes)
    sensitive = [
        choose(name, people.attributes, what="attribute", place=option("sensitive"))
        for name in request.sensitive
    ]

    options = request.model_dump(exclude=RECORDED_ELSEWHERE)
    # Unused, these leave a run like those of earlier versions.
    for name in ("also_positive", "blank_is_no", "person"):
        if not options[name]:
            del options[name]
    facts = RunFacts(
        task=request.task,
        adverse=request.adverse,
        labelled=len(labels) - labels.null_count,
        weighted=weight is not None,
        excluded=len(tables["data"]) - len(data),
        excluded_by_value=left_out,
        persons=people.persons.facts if people.persons else None,
    )
    truth = {"label": labels, "weight": weights}
    if people.persons:
        truth |= people.persons.columns
    return Draft(
        kind="classification",
        ids=people.ids,
        attributes=people.attributes,
        derived=frozenset(name for name in people.attributes if name.casefold() in OUTCOME_NAMES),
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        tables={"truth": pa.table(truth)},
        facts=facts.stored(),
        provenance=Provenance(
            inputs=[table.as_input(role) for role, table in tables.items()],
            options=options,
            notes=with_notes_of(tables.values(), notes),
        ),
    )


def _read_weights(column: Column | None, size: int) -> pa.Array:
    if column is None:
        return pa.nulls(size, pa.float64())
    return pa.array(casts.as_survey_weights(column))


def _check_labels(column: Column, labels: pa.Array, notes: Notes) -> None:
    if labels.null_count == len(labels):
        raise EvenhandError(f"{column.where} is empty. Choose another column with {option('label')}.")
    if labels.null_count:
        notes.add(f"{column.where}: the true outcome is missing in {counted(labels.null_count, 'row')}.")
