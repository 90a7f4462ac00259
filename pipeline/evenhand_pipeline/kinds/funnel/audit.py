"""Reads a table of applications, and drafts the run."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.funnel.request import FunnelRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.yes_no import NO, YES
from evenhand_warehouse.errors import choose
from evenhand_warehouse.kinds.funnel.facts import WHOLE, RunFacts, stage_column
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes


def draft_funnel(request: FunnelRequest) -> Draft:
    """Drafts the audit of the request's table."""
    table = read_table(request.data, "data", ("id",))
    stages = list(request.stages)
    reasons = [*request.exclude, "still open"]
    left_as = np.full(len(table), -1)
    left_at = np.full(len(table), -1)
    passed = []
    start = None
    if request.reached:
        used = [table.column(request.reached, "reached")]
        values = np.array(casts.as_text(used[0]).to_pylist())
        last = np.array([stages.index(value) if value in stages else -1 for value in values])
        for number, reason in enumerate(request.exclude):
            left_as[values == reason] = number
        start = stages.pop(0)
        passed = [pa.array(last > number, mask=last < number) for number in range(len(stages))]
        whole = pa.array(last == len(stages), mask=last < 0)
    else:
        used = [table.column(name, "stages") for name in stages]
        going = np.ones(len(table), bool)
        for number, column in enumerate(used):
            values = np.array(casts.as_text(column).fill_null("").to_pylist())
            yes = np.isin(np.char.lower(values), YES)
            decided = going & (yes | np.isin(np.char.lower(values), NO))
            left_at[going & ~decided] = number
            left_as[going & ~decided] = len(reasons) - 1
            for place, reason in enumerate(request.exclude):
                left_as[going & (values == reason)] = place
            passed.append(pa.array(yes, mask=~decided))
            going &= yes
        whole = pa.array(going, mask=left_as >= 0)
    columns = {stage_column(number): values for number, values in enumerate(passed)}
    columns |= {
        WHOLE: whole,
        "left_as": pa.array(left_as, pa.int32(), mask=left_as < 0),
        "left_at": pa.array(left_at, pa.int32(), mask=left_at < 0),
    }
    people = None
    if request.person:
        used.append(table.column(request.person, "person"))
        encoded = casts.as_text(used[-1]).dictionary_encode()
        columns["person"] = encoded.indices
        people = len(encoded.dictionary)
    taken = {column.index for column in used}
    attributes = read_attributes([each for each in table.columns if each.index not in taken], table.notes)
    return Draft(
        kind="funnel",
        ids=row_numbers(len(table)),
        attributes=attributes,
        derived=frozenset(),
        sensitive=[
            choose(name, attributes, what="attribute", place=option("sensitive"))
            for name in request.sensitive
        ],
        models=[ModelOutcomes(label="stages", method="imported", table=pa.table(columns))],
        tables={},
        facts=RunFacts(stages=stages, start=start, reasons=reasons, people=people).stored(),
        provenance=Provenance(inputs=[table.as_input("data")], options={}, notes=list(table.notes)),
    )
