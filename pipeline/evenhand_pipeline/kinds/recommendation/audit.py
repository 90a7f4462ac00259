"""Runs a recommendation audit's models, and drafts the run."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.extras import EXTRAS
from evenhand_pipeline.kinds.recommendation.choosing import Named, families, name_models
from evenhand_pipeline.kinds.recommendation.columns import read_rows
from evenhand_pipeline.kinds.recommendation.history import History, Sources, read_history
from evenhand_pipeline.kinds.recommendation.implicit_attributes import with_implicit_attributes
from evenhand_pipeline.kinds.recommendation.item_table import item_table
from evenhand_pipeline.kinds.recommendation.lists import Imported, read_lists
from evenhand_pipeline.kinds.recommendation.models.recommender import Reranker
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, repeats
from evenhand_pipeline.kinds.recommendation.serving import NEGLIGIBLE_MEAN, Change, Protocol, Served, serve
from evenhand_pipeline.kinds.recommendation.splits import SPLITS
from evenhand_pipeline.kinds.recommendation.user_measures import Judge
from evenhand_pipeline.reading.subjects import examples
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.messages import Message, Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import counted

USUAL_MODELS = ("popular", "ease")
USUAL_NEGATIVES, LONGEST_LIST = 99, 1000


@dataclass(frozen=True)
class Plan:
    sources: Sources
    models: Sequence[Any] = ()
    lists: Sequence[tuple[str | None, Any]] = ()  # each with its name, if it is given one
    k: int = 10
    negatives: int | None = None
    sensitive: Sequence[str] = ()
    origin: str = ""


def with_dataset(plan: Plan, dataset: Dataset) -> Plan:
    usual = {name: value for name, value in dataset.options.items() if getattr(plan.sources, name) is None}
    sources = replace(plan.sources, **dataset.obtain(), **usual)
    return replace(
        plan, sources=sources, sensitive=plan.sensitive or dataset.sensitive, origin=dataset.origin
    )


def draft_recommendation(plan: Plan) -> Draft:
    protocol, notes = _protocol(plan), Notes()
    named = name_models(plan.models or USUAL_MODELS * (not plan.lists))  # before the reading
    history = read_history(plan.sources, notes)
    attributes = with_implicit_attributes(history, notes)
    sensitive = [
        choose(name, attributes, what="attribute", place=option("sensitive")) for name in plan.sensitive
    ]
    tables = [read_rows(source, "lists") for _, source in plan.lists]
    imported = [
        Named(model.label, table.name, "imported", model)
        for table, (name, _) in zip(tables, plan.lists, strict=True)
        for model in read_lists(table, name, history, plan.sources.columns, plan.k, notes)
    ]
    if imported and plan.sources.test is None:
        notes.add(
            "The lists are judged on a split made here. Unless their system saw exactly this history and"
            f" none of the held-out items, their accuracy is wrong: give its own held-out items with {option('test')}."
        )
    grouped = families([*imported, *named])
    _check_reach(
        history, notes, learned=any(not isinstance(family.source.model, Imported) for family in grouped)
    )
    changes = {
        n: _change(n, n.model, history, attributes, plan.k) for n in named if isinstance(n.model, Reranker)
    }

    judge, served, strays = Judge.of(history), dict[Named, Served](), dict[Named, pa.Array]()
    for family in grouped:
        served |= serve(family, changes, judge, protocol)
        source = family.source.model
        if (
            isinstance(source, Imported)
            and len(family.members) > 1
            and np.diff(source.starts).max() <= plan.k
        ):
            notes.add(
                f"{source.label} has only its top {plan.k}, so a re-ranker can bring in no item. Give it more"
                f" scored candidates."
            )
        strays |= dict.fromkeys(
            family.members, getattr(family.source.model, "strays", pa.nulls(0, pa.string()))
        )
    unknown = pc.unique(pa.concat_arrays(list(strays.values())))
    items, facets = item_table(history, unknown)
    stored = {"items": items, "history": _pairs(history.training), "held_out": _pairs(history.held_out)}
    models = []
    for index, model in enumerate([*imported, *named]):
        lists = served[model].lists
        notes.extend(map(Message, _tie_notes(model, served[model])))
        if isinstance(model.model, Reranker):
            caveats = model.model.caveats(history, lists[changes[model].users[history.evaluated]])
            notes.extend(Message(f"{model.label}: {caveat}") for caveat in caveats)
        places = np.append(
            np.arange(len(history.counts)),
            len(history.counts) + pc.index_in(strays[model], unknown).to_numpy(),
        )
        stored[f"lists{index}"] = _list_table(history, np.where(lists == EMPTY, EMPTY, places[lists]))
        models.append(_outcomes(model, served[model], history, f"lists{index}"))
    options = (
        asdict(plan.sources.columns)
        | asdict(protocol)
        | {"min_rating": plan.sources.min_rating, "split": history.split}
    )
    needed = {getattr(family.source.model, "extra", None) for family in grouped}
    unprofiled = 0 if plan.sources.users is None else int((history.evaluated >= history.profiled).sum())
    return Draft(
        kind="recommendation",
        ids=history.users,
        attributes=attributes,
        derived=frozenset(attributes) - set(history.attributes),
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        tables=stored,
        facts={"k": plan.k, "negatives": protocol.negatives, "items": len(history.counts), "facets": facets}
        | {"evaluated": len(history.evaluated), "unprofiled": unprofiled}
        | {"newcomers": int((np.diff(history.training.indptr)[history.evaluated] == 0).sum())},
        provenance=Provenance(
            [*history.inputs, *(table.as_input("lists") for table in tables)],
            options,
            list(notes),
            plan.origin,
        ),
        libraries=tuple(library for extra in needed if extra for library in EXTRAS[extra]),
    )


def _protocol(plan: Plan) -> Protocol:
    sources = plan.sources
    if sources.interactions is None:
        raise EvenhandError(
            f"There is nothing to audit. Give {option('interactions')}, or {option('dataset')}."
        )
    if (
        sources.split is not None
        and choose(sources.split, SPLITS, what="split", place=option("split")) != sources.split
    ):
        raise EvenhandError(f"{option('split', sources.split)}: write it in small letters.")
    if sources.split and sources.test is not None:
        raise EvenhandError(
            f"{option('test')} is a split of its own, so it cannot go with {option('split')}. Give one of them."
        )
    if not 1 <= plan.k <= LONGEST_LIST:
        raise EvenhandError(f"{option('k', plan.k)}: give a whole number from 1 to {LONGEST_LIST:,}.")
    for flag, value in (("seed", sources.seed), ("negatives", plan.negatives or 0)):
        if value < 0:
            raise EvenhandError(f"{option(flag, value)}: give a whole number, 0 or more.")
    if sources.min_rating is not None and not math.isfinite(sources.min_rating):
        raise EvenhandError(f"{option('min_rating', sources.min_rating)}: give a finite number.")
    negatives = (
        USUAL_NEGATIVES * (sources.split == "leave-one-out") if plan.negatives is None else plan.negatives
    )
    if negatives and plan.lists:
        raise EvenhandError(
            f"{option('lists')} bring their own candidates, so none can be sampled for them. Add {option('negatives', 0)}."
        )
    return Protocol(plan.k, negatives or None, sources.seed)


def _check_reach(history: History, notes: Notes, *, learned: bool) -> None:
    """Refuses a test file that would give every model zeros."""
    if learned and history.training.multiply(history.held_out).nnz > 0.99 * history.held_out.nnz:
        raise EvenhandError(
            f"{option('test')}: its rows are in {option('interactions')} too, and no model may list an item from a user's history."
            f" Take them out of {option('interactions')}."
        )
    held, ids = np.unique(history.held_out.indices), history.catalogue.ids
    if history.counts[held].any():
        return
    said = (
        f"None of the held-out items {examples(ids.take(held))} is in anyone's history"
        f" {examples(ids.filter(history.counts > 0))}, so they have no popularity, and a model can learn"
        f" nothing of them."
    )
    if learned and history.strange_test:
        raise EvenhandError(f"{option('test')}: {said} Spell the ids alike.")
    notes.add(said)


def _change(
    named: Named, reranker: Reranker, history: History, attributes: dict[str, pa.Array], k: int
) -> Change:
    rules = [rule for rule in (reranker.users or "").split("&") if rule.strip()]
    with Preview.of_attributes(attributes) as run:
        kept = conditions.to_sql(run, rules, called=f"{named.place}, for users")
        users = run.query(f"SELECT coalesce({kept}, false) AS kept FROM subjects")["kept"].to_numpy()
    if not users[history.evaluated].any():
        raise EvenhandError(f"{named.place}: no user with held-out items has {reranker.users}. Loosen it.")
    return Change(reranker.prepare(history, k, named.place), users)


def _tie_notes(named: Named, served: Served) -> list[str]:
    if not served.tied.any():
        return []
    users = f"{int(served.tied.sum()):,} of {counted(len(served.tied), 'user')}"
    if isinstance(named.model, Reranker):
        return [
            f"{named.label}: its base has ties for {users}. It re-ranks one order for each user, drawn from"
            f" {option('seed')}."
        ]
    measured = "Their measures are averages over every order of the tie."
    if served.goes_by_ids:
        measured = (
            "Their measures go by the order of the ids, since averaging over every order would move none by"
            f" {NEGLIGIBLE_MEAN} on average."
        )
    return [
        f"{named.label}: items tie for a place in the list for {users}. {measured} The stored lists and the"
        f" items' exposure take one order for each user, drawn from {option('seed')}."
    ]


def _pairs(matrix: Any) -> pa.Table:
    return pa.table([side.astype(np.int32) for side in matrix.nonzero()], ["subject", "item_row"])


def _list_table(history: History, lists: Any) -> pa.Table:
    rows, places = np.nonzero(lists != EMPTY)
    columns = {"subject": history.evaluated[rows], "rank": places + 1, "item_row": lists[rows, places]}
    return pa.table(
        {name: values.astype(np.int32) for name, values in columns.items()}
        | {"repeated": repeats(lists)[rows, places]}
    )


def _outcomes(named: Named, served: Served, history: History, file: str) -> ModelOutcomes:
    rows = np.full(len(history.users), -1)
    rows[history.evaluated] = np.arange(len(history.evaluated))
    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in served.measures.items()})
    lengths, strays = (served.lists != EMPTY).sum(axis=1), served.lists[served.lists >= len(history.counts)]
    facts = {"lists": file, "unlisted": int((lengths == 0).sum()), "stray_items": len(np.unique(strays))}
    facts |= {"short_lists": int(((lengths > 0) & (lengths < served.lists.shape[1])).sum())}
    facts |= {"shared_hits": bool((served.measures["hit_rate"] % 1).any())}
    facts |= {"undefined": [name for name in table.column_names if table[name].null_count == len(table)]}
    return ModelOutcomes(
        named.label, named.method, table.take(pa.array(rows, mask=rows < 0)), strict(named.parameters), facts
    )
