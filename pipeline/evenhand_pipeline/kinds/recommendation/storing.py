"""Lays the history and each model's lists out as the tables and facts that a run stores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.choosing import Family, NamedModel
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.item_facets import facets_of
from evenhand_pipeline.kinds.recommendation.links.exposure import of_each_person
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, repeats
from evenhand_pipeline.kinds.recommendation.serving import Served
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.store.writing import ModelOutcomes

NO_STRAYS = pa.array([], pa.string())


@dataclass(frozen=True)
class Stored:
    """The parts of a draft that are this kind's own."""

    tables: dict[str, pa.Table]
    models: list[ModelOutcomes]
    facts: RunFacts


def lay_out(
    *,
    models: Sequence[NamedModel],
    families: Sequence[Family],
    served: Mapping[str, Served],
    history: History,
    request: RecommendRequest,
) -> Stored:
    """Returns what is stored of the models, in their order. `served` has what each gave, by label."""
    strays = _strays_by_label(families)
    all_strays = pc.unique(pa.concat_arrays(list(strays.values())))
    items, facet_columns = _item_table(history, all_strays)
    tables = {
        "items": items,
        "history": _pair_table(history.training),
        "held_out": _pair_table(history.held_out),
    }
    outcomes = []
    for index, model in enumerate(models):
        # Each model numbers its own strays after the catalogue, and the table of items has them all.
        stray_rows = history.item_count + pc.index_in(strays[model.label], all_strays).to_numpy()
        item_rows = np.append(np.arange(history.item_count), stray_rows)
        lists = served[model.label].lists
        table_name = f"lists{index}"
        tables[table_name] = _list_table(history, np.where(lists == EMPTY, EMPTY, item_rows[lists]))
        outcomes.append(_outcomes(model, served[model.label], history=history, lists_table=table_name))
    return Stored(tables, outcomes, _run_facts(history, request, facet_columns))


def _strays_by_label(families: Sequence[Family]) -> dict[str, pa.Array]:
    """Returns the items outside the catalogue that each model could list."""
    strays = {}
    for family in families:
        source = family.source.model
        for member in family.members:
            strays[member.label] = source.strays if isinstance(source, Imported) else NO_STRAYS
    return strays


def _item_table(history: History, strays: pa.Array) -> tuple[pa.Table, dict[str, str]]:
    """Returns the catalogue followed by the strays, and the name of each facet's column."""
    columns = {"item": history.catalogue.ids, "interactions": history.counts.astype(np.int64)}
    facet_columns = {}
    for index, (facet, values) in enumerate(facets_of(history).items()):
        facet_columns[facet] = f"f{index}"
        columns[f"f{index}"] = values
    table = pa.concat_tables([pa.table(columns), pa.table({"item": strays})], promote_options="default")
    return table.append_column("item_row", pa.array(np.arange(len(table), dtype=np.int32))), facet_columns


def _pair_table(matrix: Any) -> pa.Table:
    users, items = matrix.nonzero()
    return pa.table({"subject": users.astype(np.int32), "item_row": items.astype(np.int32)})


def _list_table(history: History, lists: Any) -> pa.Table:
    rows, places = np.nonzero(lists != EMPTY)
    columns = {
        "subject": history.evaluated[rows].astype(np.int32),
        "rank": (places + 1).astype(np.int32),
        "item_row": lists[rows, places].astype(np.int32),
        "repeated": repeats(lists)[rows, places],
    }
    return pa.table(columns)


def _outcomes(model: NamedModel, served: Served, *, history: History, lists_table: str) -> ModelOutcomes:
    columns = served.measures
    if isinstance(history, Friendships):
        columns = of_each_person(columns, served.lists, history)
    measures = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    k = served.lists.shape[1]
    lengths = (served.lists != EMPTY).sum(axis=1)
    facts = ModelFacts(
        lists=lists_table,
        unlisted=int((lengths == 0).sum()),
        stray_items=len(np.unique(served.lists[served.lists >= history.item_count])),
        short_lists=int(((lengths > 0) & (lengths < k)).sum()),
        shared_hits=bool((columns["hit_rate"] % 1 > 0).any()),
        undefined=[name for name in measures.column_names if measures[name].null_count == len(measures)],
    )
    # Every user has a row, which is null for those with no held-out items.
    row_of_user = np.full(len(history.users), -1)
    row_of_user[history.evaluated] = np.arange(len(history.evaluated))
    return ModelOutcomes(
        label=model.label,
        method=model.method,
        table=measures.take(pa.array(row_of_user, mask=row_of_user < 0)),
        parameters=strict(model.parameters),
        facts=facts.stored(),
    )


def _run_facts(history: History, request: RecommendRequest, facet_columns: dict[str, str]) -> RunFacts:
    unprofiled = 0
    if request.users is not None:
        unprofiled = int((history.evaluated >= history.profiled).sum())
    return RunFacts(
        k=request.k,
        negatives=request.sampled_items,
        items=history.item_count,
        facets=facet_columns,
        evaluated=int(np.count_nonzero(history.held_out_lengths)),
        unprofiled=unprofiled,
        newcomers=int((history.lengths[history.evaluated] == 0).sum()),
        links=isinstance(history, Friendships),
        looks_like_links=history.looks_like_links,
    )
