"""Reads a log of ranked lists, and drafts the run."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.queries.positions import Numbers, positions
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import id_column, row_numbers
from evenhand_warehouse.errors import choose
from evenhand_warehouse.kinds.queries.facts import ModelFacts, RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

USUAL_TOP = 10


def draft_queries(request: QueriesRequest) -> Draft:
    table = read_table(request.results, "results", ("query",))
    used = [table.column(request.query or "query", "query")]
    pool, queries = numbered([casts.as_ids(used[0], "query")])
    ids = row_numbers(len(table))
    if key := id_column(table, request.id, ("id",), table.notes):
        ids = casts.as_ids(key, "id")
        used.append(key)
    person, people = numbered([ids])
    relevance = pa.nulls(len(table), pa.float64())
    if request.relevance:
        used.append(table.column(request.relevance, "relevance"))
        relevance = pa.array(casts.as_numbers(used[-1], "relevance", "Fix it."))

    models = []
    for role, names in (("rank", request.rank), ("score", request.score)):
        for name in names:
            used.append(table.column(name, role))
            values = casts.as_numbers(used[-1], role, "Fix it.", allow_blank=True)
            scores = (
                pa.array(values, from_pandas=True) if role == "score" else pa.nulls(len(table), pa.float64())
            )
            columns = positions(pool, -values if role == "score" else values)
            facts = ModelFacts(
                tied=pc.greater(columns["tied"], 1).true_count, unranked=columns["rank"].null_count
            )
            outcomes = pa.table({"score": scores, **columns})
            models.append(ModelOutcomes(used[-1].name, "imported", outcomes, facts=facts.stored()))

    taken = {column.index for column in used}
    attributes = read_attributes(
        [column for column in table.columns if column.index not in taken], table.notes
    )
    sizes = np.bincount(pool).astype(np.int32)
    of_queries = [name for name, values in attributes.items() if _is_constant_in(pool, values)]
    of_people = [name for name, values in attributes.items() if _is_constant_in(person, values)]
    run_facts = RunFacts(
        queries=len(queries),
        people=len(people),
        largest_pool=int(sizes.max()),
        usual_top=min(USUAL_TOP, max(int(np.median(sizes)) // 2, 1)),
        of_queries=of_queries,
        of_people=[name for name in of_people if name not in of_queries],
        has_relevance=bool(request.relevance),
    )
    return Draft(
        kind="queries",
        ids=ids,
        attributes=attributes,
        derived=frozenset(),
        sensitive=[
            choose(name, attributes, what="attribute", place=option("sensitive"))
            for name in request.sensitive
        ],
        models=models,
        tables={
            "pools": pa.table(
                {"pool": pool, "person": person, "pool_size": sizes[pool], "relevance": relevance}
            ),
            "queries": pa.table({"pool": np.arange(len(queries), dtype=np.int32), "query": queries}),
        },
        facts=run_facts.stored(),
        provenance=Provenance(inputs=[table.as_input("results")], options={}, notes=list(table.notes)),
    )


def _is_constant_in(owner: Numbers, values: pa.Array) -> bool:
    codes = pc.dictionary_encode(values, null_encoding="encode").indices.fill_null(-1).to_numpy()
    any_of_its_rows = np.empty(owner.max() + 1, codes.dtype)
    any_of_its_rows[owner] = codes
    return bool((any_of_its_rows[owner] == codes).all())
