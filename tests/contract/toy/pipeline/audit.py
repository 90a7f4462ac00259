"""Reads a table of waits, and drafts the run."""

import pyarrow as pa

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_warehouse.errors import choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

from .request import WaitsRequest


def draft_waits(request: WaitsRequest) -> Draft:
    table = read_table(request.data, "data")
    waits = [table.column(name, "minutes") for name in request.minutes]
    taken = {column.index for column in waits}
    attributes = read_attributes(
        [column for column in table.columns if column.index not in taken], table.notes
    )
    models = [
        ModelOutcomes(
            label=column.name, method="imported", table=pa.table({"minutes": casts.as_weights(column)})
        )
        for column in waits
    ]
    return Draft(
        kind="waiting",
        ids=pa.array([str(row + 1) for row in range(len(table))]),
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
