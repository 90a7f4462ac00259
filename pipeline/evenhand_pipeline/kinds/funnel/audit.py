"""Reads a table of applications, and drafts the run."""

import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.funnel.doubts import Doubt
from evenhand_pipeline.kinds.funnel.journeys import Journeys
from evenhand_pipeline.kinds.funnel.reading import read_journeys
from evenhand_pipeline.kinds.funnel.request import FunnelRequest
from evenhand_pipeline.kinds.funnel.restating import restating_attributes
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_pipeline.reading.people import people_of
from evenhand_pipeline.reading.table import with_notes_of
from evenhand_pipeline.reading.two_tables import read_tables
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

# A run records these as its inputs, its sensitive attributes and its command.
RECORDED_ELSEWHERE = {"data", "attributes", "attributes_sheet", "sensitive", *Conventions.options()}


def draft_funnel(request: FunnelRequest) -> tuple[Draft, Journeys]:
    """Returns the draft of the request's audit, and the journeys that it stores."""
    tables = read_tables(request, row="application", rows="applications")
    data = tables["data"]
    notes = Notes()

    progress.report("Checking the stages")
    try:
        journeys, others = read_journeys(data, request, notes)
    except Doubt as doubt:
        raise EvenhandError(*doubt.args) from None

    progress.report("Reading the attributes")
    people = people_of(request, data, tables=tables, not_attributes=journeys.columns, notes=notes)
    sensitive = [
        choose(name, people.attributes, what="attribute", place=option("sensitive"))
        for name in request.sensitive
    ]
    derived = restating_attributes(
        people.attributes, journeys, tables=tables.values(), others=others, sensitive=sensitive, notes=notes
    )

    persons = people.persons
    outcomes = pa.table(journeys.stored() | (persons.columns if persons else {}))
    facts = RunFacts(
        stages=journeys.stages,
        start=journeys.start,
        reasons=journeys.reasons.names,
        people=persons.count if persons else None,
        person_column=persons.name if persons else None,
        unidentified=persons.facts.unidentified if persons else 0,
    )
    draft = Draft(
        kind="funnel",
        ids=people.ids,
        attributes=people.attributes,
        derived=derived,
        sensitive=list(dict.fromkeys(sensitive)),
        models=[ModelOutcomes(label="stages", method="imported", table=outcomes)],
        tables={},
        facts=facts.stored(),
        provenance=Provenance(
            inputs=[table.as_input(role) for role, table in tables.items()],
            options=request.model_dump(exclude=RECORDED_ELSEWHERE),
            notes=with_notes_of(tables.values(), notes),
        ),
    )
    return draft, journeys
