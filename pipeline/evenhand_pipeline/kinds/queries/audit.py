"""Reads a log of ranked lists, runs any re-rankers on it, and drafts the run."""

import numpy as np

from evenhand_pipeline.kinds.queries.inputs import read_inputs
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.kinds.queries.remarks_on_columns import is_constant_in
from evenhand_pipeline.kinds.queries.remarks_on_pools import cut_at
from evenhand_pipeline.kinds.queries.remedies import choose_remedies
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.kinds.queries.reranking import with_remedies
from evenhand_pipeline.kinds.queries.storing import outcomes_of, tables_of
from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft

USUAL_TOP = 10
RECORDED_OPTIONS = {"query", "id", "rank", "score", "relevance"}


def draft_queries(request: QueriesRequest) -> Draft:
    request.require_inputs()
    remedies = choose_remedies(request.models)
    log, inputs = read_inputs(request)
    sensitive = [log.attribute(name, option("sensitive"))[0] for name in request.sensitive]
    rankings = with_remedies(log, remedies)
    options = request.model_dump(mode="json", include=RECORDED_OPTIONS)
    options["models"] = [ranking.label for ranking in rankings if ranking.base]
    return Draft(
        kind="queries",
        ids=log.ids,
        attributes=log.attributes,
        derived=frozenset(),
        sensitive=sensitive,
        models=[outcomes_of(log, ranking) for ranking in rankings],
        tables=tables_of(log),
        facts=_run_facts(log, whole_pools=request.whole_pools).stored(),
        provenance=Provenance(inputs=inputs, options=options, notes=list(log.notes)),
    )


def _run_facts(log: Log, *, whole_pools: bool) -> RunFacts:
    sizes = log.pools.sizes
    of_queries = [name for name, each in log.attributes.items() if is_constant_in(log.pools.of_row, each)]
    of_people = [name for name, each in log.attributes.items() if is_constant_in(log.ids.index, each)]
    return RunFacts(
        queries=len(log.pools),
        people=len(log.ids.values),
        largest_pool=int(sizes.max()),
        usual_top=min(USUAL_TOP, max(int(np.median(sizes)) // 2, 1)),
        of_queries=of_queries,
        of_people=[name for name in of_people if name not in of_queries],
        has_relevance=log.relevance is not None,
        cut_at=None if whole_pools else cut_at(log),
        grades=len(log.relevance.grades.lowest) if log.relevance else 0,
        grades_are_cut=log.relevance is not None and log.relevance.grades.are_cut,
    )
