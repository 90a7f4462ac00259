"""Reads a table of waits, and drafts the run."""

import pyarrow as pa

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import id_column, row_numbers
from evenhand_warehouse.errors import choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

from .request import WaitsRequest

USUAL_IDS = ("id",)


def draft_waits(request: WaitsRequest) -> Draft:
    table = read_table(request.data, "data", USUAL_IDS)
    used = [table.column(name, "minutes") for name in request.minutes]
    models = []
    for column in used:
        minutes = casts.as_numbers(
            column, "wait", f"Fix it, or choose another column with {option('minutes')}."
        )
        models.append(
            ModelOutcomes(label=column.name, method="imported", table=pa.table({"minutes": minutes}))
        )

    ids = row_numbers(len(table))
    if key := id_column(table, request.id, USUAL_IDS, table.notes):
        ids = casts.as_unique_ids(key)
        used.append(key)
    taken = {column.index for column in used}
    others = [column for column in table.columns if column.index not in taken]
    attributes = read_attributes(others, table.notes)
    return Draft(
        kind="waiting",
        ids=ids,
        attributes=attributes,
        derived=frozenset(),
        sensitive=[
            choose(name, attributes, what="attribute", place=option("sensitive"))
            for name in request.sensitive
        ],
        models=models,
        tables={},
        facts={},
        provenance=Provenance(inputs=[table.as_input("data")], options={}, notes=list(table.notes)),
    )
