"""Runs a recommendation audit's models, and drafts the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from evenhand_pipeline.datasets.public import dataset_for
from evenhand_pipeline.extras import EXTRAS
from evenhand_pipeline.kinds.recommendation import choosing_for_links, storing
from evenhand_pipeline.kinds.recommendation.choosing import (
    DEFAULT_BASE,
    Family,
    NamedModel,
    group_into_families,
    name_models,
)
from evenhand_pipeline.kinds.recommendation.columns import chosen_names
from evenhand_pipeline.kinds.recommendation.history import History, Words
from evenhand_pipeline.kinds.recommendation.implicit_attributes import with_implicit_attributes
from evenhand_pipeline.kinds.recommendation.interactions import read_history
from evenhand_pipeline.kinds.recommendation.links.reading import read_friendships
from evenhand_pipeline.kinds.recommendation.lists import default_label, read_lists
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Reranker
from evenhand_pipeline.kinds.recommendation.public_data import DATASETS
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.serving import NEGLIGIBLE_MEAN, Reranking, Served, serve
from evenhand_pipeline.kinds.recommendation.tables import read_rows
from evenhand_pipeline.kinds.recommendation.user_measures import Judge
from evenhand_pipeline.reading.subjects import examples
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Input, Provenance
from evenhand_warehouse.store.preview import Preview
from evenhand_warehouse.store.writing import Draft
from evenhand_warehouse.wording import counted

DEFAULT_MODELS = ("popular", "ease")
MAX_HELD_OUT_IN_HISTORY = 0.99  # as a share; with more, the test file was never taken out of the interactions


@dataclass(frozen=True, kw_only=True)
class Prepared:
    """An audit's inputs, read and checked, and its models, none of which has run."""

    request: RecommendRequest  # with any data set's files and defaults
    origin: str
    history: History
    attributes: dict[str, pa.Array]
    sensitive: list[str]
    models: list[NamedModel]
    families: list[Family]
    rerankings: dict[str, Reranking]
    inputs: list[Input]
    notes: Notes


def prepare(request: RecommendRequest) -> Prepared:
    """Reads the inputs. Whatever can be refused before a model runs is refused here."""
    request.refuse_contradictions()
    has_links = request.links is not None
    if not request.models and not request.lists:
        request = request.but(models=choosing_for_links.BASELINES if has_links else DEFAULT_MODELS)
    # First, so that a misspelt name costs no reading.
    models_to_run = choosing_for_links.with_embeddings(name_models(request.models), request)
    request, origin = _with_dataset(request)

    notes = Notes()
    history = read_friendships(request, notes) if has_links else read_history(request, notes)
    attributes = with_implicit_attributes(history, notes)
    sensitive = [
        choose(name, attributes, what="attribute", place=option("sensitive")) for name in request.sensitive
    ]
    imported, list_inputs = _import_lists(request, history, notes)
    models = [*imported, *models_to_run]
    families = group_into_families(models, choosing_for_links.DEFAULT_BASE if has_links else DEFAULT_BASE)
    choosing_for_links.refuse_models_without_input(families, request)
    any_is_trained = any(not isinstance(family.source.model, Imported) for family in families)
    _check_held_out_items(history, notes, any_is_trained=any_is_trained)

    return Prepared(
        request=request,
        origin=origin,
        history=history,
        attributes=attributes,
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        families=families,
        rerankings=_prepare_rerankers(models, history=history, attributes=attributes, k=request.k),
        inputs=[*history.inputs, *list_inputs],
        notes=notes,
    )


def draft_recommendation(request: RecommendRequest) -> Draft:
    """Reads the inputs, makes and measures every model's lists, and returns the run to store."""
    prepared = prepare(request)
    request, history, notes = prepared.request, prepared.history, prepared.notes
    models, families, rerankings = prepared.models, prepared.families, prepared.rerankings
    judge = Judge.of(history)
    served: dict[str, Served] = {}
    for family in families:
        served |= serve(family, rerankings=rerankings, judge=judge, request=request)
        _note_too_few_candidates(family, request.k, notes)
    for model in models:
        _note_ties(model, served[model.label], words=history.words, seed=request.seed, notes=notes)
        if isinstance(model.model, Reranker):
            is_reranked = rerankings[model.label].users[history.evaluated]
            for caveat in model.model.caveats(history, served[model.label].lists[is_reranked]):
                notes.add(f"{model.label}: {caveat}")

    stored = storing.lay_out(
        models=models, families=families, served=served, history=history, request=request
    )
    return Draft(
        kind="recommendation",
        ids=history.users,
        attributes=prepared.attributes,
        derived=frozenset(prepared.attributes) - set(history.attributes),
        sensitive=prepared.sensitive,
        models=stored.models,
        tables=stored.tables,
        facts=stored.facts.stored(),
        provenance=Provenance(
            inputs=prepared.inputs,
            options=_settled_options(request, history),
            notes=list(notes),
            origin=prepared.origin,
        ),
        libraries=_optional_libraries(families),
    )


def _with_dataset(request: RecommendRequest) -> tuple[RecommendRequest, str]:
    """Returns the request with any public data set's files and defaults filled in, and its line of credit."""
    if request.dataset is None:
        return request, ""
    files = {"interactions": request.interactions, "users": request.users, "items": request.items}
    dataset = dataset_for(request.dataset, DATASETS, files)
    defaults = {name: value for name, value in dataset.options.items() if getattr(request, name) is None}
    if not request.sensitive:
        defaults["sensitive"] = dataset.sensitive
    return request.but(**dataset.obtain(), **defaults), dataset.origin


def _import_lists(
    request: RecommendRequest, history: History, notes: Notes
) -> tuple[list[NamedModel], list[Input]]:
    """Returns the models in the user's own lists, and the tables that they were read from."""
    models = []
    inputs = []
    for name, source in request.lists:
        table = read_rows(source, "lists")
        label = name or default_label(source, table)
        for imported in read_lists(table, label, history=history, request=request, notes=notes):
            models.append(
                NamedModel(label=imported.label, place=table.name, method="imported", model=imported)
            )
        inputs.append(table.as_input("lists"))
    if models and request.test is None:
        held_out = "items" if request.links is None else "links"
        notes.add(
            "The lists are judged on a split made here. Unless their system saw exactly this history and"
            f" none of the held-out {held_out}, their accuracy is wrong.",
            advice=f"Give its own held-out {held_out} with {option('test')}.",
        )
    return models, inputs


def _check_held_out_items(history: History, notes: Notes, *, any_is_trained: bool) -> None:
    """Refuses a test file that would give every trained model zeros."""
    if any_is_trained:
        also_in_history = history.training.multiply(history.held_out).nnz
        if also_in_history > MAX_HELD_OUT_IN_HISTORY * history.held_out.nnz:
            raise EvenhandError(
                f"{option('test')}: its rows are in {option('interactions')} too, and no model may list an"
                f" item from a user's history. Take them out of {option('interactions')}."
            )
    if history.counts[history.held_out_items].any():
        return
    ids = history.catalogue.ids
    problem = (
        f"None of the held-out items {examples(ids.take(history.held_out_items))} is in anyone's history"
        f" {examples(ids.filter(history.counts > 0))}, so they have no popularity, and a model can learn"
        " nothing of them."
    )
    if any_is_trained and history.test_ids_look_foreign:
        raise EvenhandError(f"{option('test')}: {problem} Spell the ids alike.")
    notes.add(problem)


def _prepare_rerankers(
    models: Sequence[NamedModel], *, history: History, attributes: dict[str, pa.Array], k: int
) -> dict[str, Reranking]:
    """Returns each re-ranker ready to run, by label."""
    rerankings = {}
    for named in models:
        reranker = named.model
        if not isinstance(reranker, Reranker):
            continue
        with Preview.of_attributes(attributes) as run:
            condition = conditions.to_sql(run, reranker.conditions, called=f"{named.place}, for users")
            users = run.query(f"SELECT coalesce({condition}, false) AS kept FROM subjects")["kept"].to_numpy()
        if not users[history.evaluated].any():
            raise EvenhandError(
                f"{named.place}: no user with held-out items has {reranker.users}. Loosen it."
            )
        rerankings[named.label] = Reranking(reranker.prepare(history, k, named.place), users)
    return rerankings


def _note_too_few_candidates(family: Family, k: int, notes: Notes) -> None:
    source = family.source.model
    is_reranked = len(family.members) > 1
    if isinstance(source, Imported) and is_reranked and source.longest_list <= k:
        notes.add(
            f"{source.label} has only its top {k}, so a re-ranker can bring in no item.",
            advice="Give it more scored candidates.",
        )


def _note_ties(named: NamedModel, served: Served, *, words: Words, seed: int, notes: Notes) -> None:
    if not served.tied.any():
        return
    users = f"{int(served.tied.sum()):,} of {counted(len(served.tied), words.user, words.users)}"
    if isinstance(named.model, Reranker):
        notes.add(
            f"{named.label}: its base has ties for {users}. It re-ranks one order for each {words.user},"
            f" drawn from {option('seed', seed)}."
        )
        return
    if served.goes_by_ids:
        how_measured = (
            "Their measures go by the order of the ids, since averaging over every order would move none by"
            f" {NEGLIGIBLE_MEAN} on average."
        )
    else:
        how_measured = "Their measures are averages over every order of the tie."
    notes.add(
        f"{named.label}: {words.items} tie for a place in the list for {users}. {how_measured} The stored"
        f" lists and the exposure take one order for each {words.user}, drawn from {option('seed', seed)}."
    )


def _settled_options(request: RecommendRequest, history: History) -> dict[str, Any]:
    """Returns the options that a run records, with the split and the sample as they turned out."""
    return {
        **chosen_names(request),
        **{end: getattr(request, end) for end in ("source", "target") if getattr(request, end)},
        "k": request.k,
        "negatives": request.sampled_items,
        "seed": request.seed,
        "min_rating": request.min_rating,
        "split": history.split,
    }


def _optional_libraries(families: Sequence[Family]) -> tuple[str, ...]:
    libraries: list[str] = []
    for family in families:
        source = family.source.model
        if isinstance(source, Recommender) and source.extra:
            libraries += EXTRAS[source.extra]
    return tuple(dict.fromkeys(libraries))
