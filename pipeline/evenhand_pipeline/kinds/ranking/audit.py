"""Runs a ranking audit's models, and drafts the run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.choosing import require_new_label
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.ranking import likeness
from evenhand_pipeline.kinds.ranking.choosing import Chosen, choose_rankers
from evenhand_pipeline.kinds.ranking.edges import EdgeColumns
from evenhand_pipeline.kinds.ranking.models import RANKERS
from evenhand_pipeline.kinds.ranking.network import Network, Sources, read_network
from evenhand_pipeline.kinds.ranking.positions import positions
from evenhand_pipeline.kinds.ranking.ranker import Context, Scores
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

NO_EDGES = pa.schema({"source": pa.int32(), "target": pa.int32(), "weight": pa.float64()})

Scored = list[tuple[str, str, dict[str, Any], Scores]]  # with each model's label, method and parameters


@dataclass(frozen=True)
class Plan:
    sources: Sources
    models: Sequence[Any] = ()
    sensitive: Sequence[str] = ()
    origin: str = ""
    sweep: Sequence[str] = ()


def with_dataset(plan: Plan, dataset: Dataset) -> Plan:
    """A data set's published scores are its models, unless the user names others."""
    paths = dataset.obtain()
    published, origin = paths.pop("scores", None), dataset.origin
    sources = replace(plan.sources, **paths, **dataset.options)
    if published and plan.models:
        sources = replace(sources, score_columns=())
    elif published:
        sources = replace(sources, scores=[(None, published)])
        origin += " The scores are the published ones."
    return replace(plan, sources=sources, sensitive=plan.sensitive or dataset.sensitive, origin=origin)


def draft_ranking(plan: Plan) -> Draft:
    _check_options(plan)
    chosen = choose_rankers(plan.models, plan.sweep)  # before the reading, which can be slow
    notes = Notes()
    network = read_network(plan.sources, notes)
    sensitive = list(
        dict.fromkeys(network.attribute(name, option("sensitive"))[0] for name in plan.sensitive)
    )
    scored, context = _run_models(plan, chosen, network, notes)
    alike = likeness.yardstick(context, len(scored))
    pairs = likeness.nearest(alike) if alike and likeness.has_pairs(alike) else {}
    graph, sources = network.graph, plan.sources
    options = {
        "models": [model.label for model in chosen],
        "ascending": plan.sources.ascending,
        "undirected": sources.undirected,
        "id": sources.id,
        "score": list(sources.score_columns),
        **asdict(sources.edge_columns),
    }
    return Draft(
        kind="ranking",
        ids=network.ids,
        attributes=network.attributes,
        derived=frozenset(network.degrees),
        sensitive=sensitive,
        models=[_outcomes(*each, alike) for each in scored],
        tables={"edges": graph.edge_table() if graph else NO_EDGES.empty_table(), **pairs},
        facts=({"edges": graph.edge_count, "directed": graph.directed} if graph else {})
        | {"similarity": alike and alike.words},
        provenance=Provenance(network.inputs, options, list(notes), plan.origin),
    )


def _check_options(plan: Plan) -> None:
    sources = plan.sources
    if sources.edges is None and not sources.scores:
        raise EvenhandError(
            f"There is nothing to rank. Give {option('edges')}, {option('scores')} or {option('dataset')}."
        )
    if not sources.scores and (plan.sources.ascending or sources.score_columns):
        raise EvenhandError(
            f"{option('ascending')} and {option('score')} describe a scores file. Give one with {option('scores')}."
        )
    if sources.edges is None and (sources.undirected or sources.edge_columns != EdgeColumns()):
        raise EvenhandError(
            f"{option('undirected')}, {option('source')}, {option('target')} and {option('weight')} describe edges. Give {option('edges')}."
        )


def _run_models(plan: Plan, chosen: list[Chosen], network: Network, notes: Notes) -> tuple[Scored, Context]:
    by_default = not chosen and not network.scores
    if by_default:
        chosen = choose_rankers(["pagerank", "inform", *["attrirank"] * bool(network.own_attributes)])
    labels = list(network.scores)
    for model in chosen:
        require_new_label(model.label, model.place, labels)
        labels.append(model.label)

    done = {
        label: Scores(values, plan.sources.ascending, exact=True) for label, values in network.scores.items()
    }
    scored: Scored = [(label, "imported", {}, scores) for label, scores in done.items()]

    @cache
    def built_in(name: str) -> Scores:
        return RANKERS[name].from_spec(Spec.parse(name, "base")).score(context)

    def scores_of(base: str) -> Scores:
        name = choose(base, done | RANKERS, what="earlier model or built-in", place="base=")
        return done[name] if name in done else built_in(name)

    context = Context(network, notes, scores_of)
    for model in chosen:
        progress.report(f"Ranking by {model.label}")
        try:
            done[model.label] = model.ranker.score(context)
        except EvenhandError as error:
            if not (by_default and isinstance(error, TooLargeError)):
                raise type(error)(f"{model.place}: {error}") from error
            notes.add(f"{model.label} was left out: {error}")
        else:
            scored.append((model.label, model.method, model.parameters, done[model.label]))
    return scored, context


def _outcomes(
    label: str, method: str, parameters: dict[str, Any], scores: Scores, alike: Similarity | None
) -> ModelOutcomes:
    table = positions(scores)
    more = scores.flow
    if alike and likeness.has_pairs(alike):
        more = more | likeness.rivals(alike, table["rank"].fill_null(0).to_numpy())
    for name, values in more.items():
        table = table.append_column(name, pa.array(values))
    facts = {
        "scored": int(np.count_nonzero(~np.isnan(scores.values))),
        "lowest": float(np.nanmin(scores.values)),
        "ascending": scores.ascending,
        "flow": list(scores.flow),
        "individual_bias": likeness.individual_bias(alike, scores),
        **scores.facts,
    }
    # A default that depends on the data is recorded as what it came to.
    return ModelOutcomes(
        label, method, table, {key: scores.facts.get(key, v) for key, v in parameters.items()}, facts
    )
