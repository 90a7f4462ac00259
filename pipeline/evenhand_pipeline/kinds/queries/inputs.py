"""Reads the files of a request into one log."""

import numpy as np

from evenhand_pipeline.kinds.queries.log import Log, Ranking, Relevance
from evenhand_pipeline.kinds.queries.pools import Pools
from evenhand_pipeline.kinds.queries.positions import Positions
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import id_column, row_numbers
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.store.repeated import Repeated


def read_inputs(request: QueriesRequest) -> tuple[Log, list[Input]]:
    table = read_table(request.results[0][1], "results", ("query",))
    pool, queries = numbered([casts.as_ids(table.column(request.query or "query", "query"), "query")])
    order = np.argsort(pool, kind="stable")
    pools = Pools(pool[order])
    used = [table.column(request.query or "query", "query")]
    ids = row_numbers(len(table))
    if key := id_column(table, request.id, ("id",), table.notes):
        ids = casts.as_ids(key, "id")
        used.append(key)
    person, people = numbered([ids])
    relevance = None
    if request.relevance:
        used.append(table.column(request.relevance, "relevance"))
        grades = casts.as_numbers(used[-1], "relevance", "Fix it.")[order]
        relevance = Relevance(
            of_row=grades, unreturned_pool=np.empty(0, np.int32), unreturned_grade=np.empty(0)
        )

    rankings = []
    for role, names in (("rank", request.rank), ("score", request.score)):
        for name in names:
            used.append(table.column(name, role))
            values = casts.as_numbers(used[-1], role, "Fix it.", allow_blank=True)[order]
            positions = Positions.by(pools, values, highest_first=role == "score")
            scores = values if role == "score" else None
            rankings.append(Ranking(label=used[-1].name, positions=positions, scores=scores))

    taken = {column.index for column in used}
    others = [column for column in table.columns if column.index not in taken]
    attributes = read_attributes(others, table.notes)
    log = Log(
        pools=pools,
        queries=queries,
        ids=Repeated(people, person[order]),
        attributes={name: Repeated.of(values.take(order)) for name, values in attributes.items()},
        rankings=rankings,
        relevance=relevance,
        notes=table.notes,
    )
    return log, [table.as_input("results")]
