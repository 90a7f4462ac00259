"""Reads a table of amounts, and drafts the run."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_pipeline.reading.people import people_of
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Column, with_notes_of
from evenhand_warehouse.errors import choose
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import counted

# A run records these as its inputs, its sensitive attributes and its command.
RECORDED_ELSEWHERE = {"data", "attributes", "sensitive", *Conventions.options()}


def draft_amounts(request: AmountsRequest) -> Draft:
    """Returns the draft of the request's audit."""
    tables = {"data": read_table(request.data, "data", ("id",))}
    if request.attributes is not None:
        tables["attributes"] = read_table(request.attributes, "attributes", ("id",))
    data = tables["data"]
    notes = Notes()

    progress.report("Checking the amounts")
    columns = [data.column(name, "amount") for name in dict.fromkeys(request.amount)]
    models = [_read_amount(column, notes, usual=column is columns[0]) for column in columns]
    weights = pa.nulls(len(data), pa.float64())
    if request.weight:
        columns.append(data.column(request.weight, "weight"))
        weights = pa.array(casts.as_weights(columns[-1]))

    progress.report("Reading the attributes")
    people = people_of(request, data, tables=tables, not_attributes=columns, notes=notes)
    sensitive = [
        choose(name, people.attributes, what="attribute", place=option("sensitive"))
        for name in request.sensitive
    ]
    persons = people.persons
    facts = RunFacts(
        adverse=request.adverse,
        weighted=bool(request.weight),
        people=persons.count if persons else None,
        person_column=persons.name if persons else None,
        unidentified=persons.facts.unidentified if persons else 0,
    )
    return Draft(
        kind="amounts",
        ids=people.ids,
        attributes=people.attributes,
        derived=frozenset(),
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        tables={"people": pa.table({"weight": weights} | (persons.columns if persons else {}))},
        facts=facts.stored(),
        provenance=Provenance(
            inputs=[table.as_input(role) for role, table in tables.items()],
            options=request.model_dump(exclude=RECORDED_ELSEWHERE),
            notes=with_notes_of(tables.values(), notes),
        ),
    )


def _read_amount(column: Column, notes: Notes, *, usual: bool) -> ModelOutcomes:
    remedy = f"Fix it, or choose another column with {option('amount')}."
    amounts = casts.as_numbers(column, "amount", remedy, allow_blank=True)
    blank = np.isnan(amounts)
    if blank.any():
        notes.add(
            f"{column.where} is blank in {counted(int(blank.sum()), 'row')}, which its figures leave out."
        )
    return ModelOutcomes(
        label=column.name,
        method="imported",
        table=pa.table({"amount": pa.array(amounts, mask=blank)}),
        facts=AmountFacts(usual=usual, missing=int(blank.sum())).stored(),
    )
