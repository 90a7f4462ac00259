"""Runs a ranking audit's models, and drafts the run."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import installed, progress, specs
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.ranking.edges import EdgeColumns
from evenhand_pipeline.ranking.models import RANKERS
from evenhand_pipeline.ranking.network import Network, Sources, read_network
from evenhand_pipeline.ranking.own_ranker import OwnRanker
from evenhand_pipeline.ranking.positions import positions
from evenhand_pipeline.ranking.ranker import Context, Ranker, Scores
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

NO_EDGES = pa.schema({"source": pa.int32(), "target": pa.int32(), "weight": pa.float64()})


@dataclass(frozen=True)
class Plan:
    sources: Sources
    models: Sequence[str | Callable[..., Any]] = ()
    sensitive: Sequence[str] = ()
    origin: str = ""


@dataclass(frozen=True)
class _Chosen:
    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    ranker: Ranker | OwnRanker


def with_dataset(plan: Plan, dataset: Dataset) -> Plan:
    """A data set's published scores are its models, unless the user names others."""
    paths = dataset.obtain()
    sources = replace(plan.sources, **paths, **dataset.options)
    origin = dataset.origin
    if "scores" in paths and plan.models:
        sources = replace(sources, scores=None, score_columns=())
    elif "scores" in paths:
        origin += " The scores are the published ones."
    return replace(plan, sources=sources, sensitive=plan.sensitive or dataset.sensitive, origin=origin)


def draft_ranking(plan: Plan) -> Draft:
    _check_options(plan)
    chosen = [choose_ranker(model) for model in plan.models]  # before the reading, which can be slow
    notes: list[str] = []
    network = read_network(plan.sources, notes)
    sensitive = list(dict.fromkeys(network.attribute(name, "--sensitive")[0] for name in plan.sensitive))
    models = _run_models(plan, chosen, network, notes)
    graph, sources = network.graph, plan.sources
    options = {
        "models": [model if isinstance(model, str) else choose_ranker(model).method for model in plan.models],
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
        models=models,
        tables={"edges": graph.edge_table() if graph else NO_EDGES.empty_table()},
        facts={"edges": graph.edge_count, "directed": graph.directed} if graph else {},
        provenance=Provenance(network.inputs, options, list(dict.fromkeys(notes)), plan.origin),
    )


def _check_options(plan: Plan) -> None:
    sources = plan.sources
    if sources.edges is None and sources.scores is None:
        raise EvenhandError("There is nothing to rank. Give --edges, --scores or --dataset.")
    if sources.scores is None and (plan.sources.ascending or sources.score_columns):
        raise EvenhandError("--ascending and --score describe a scores file. Give one with --scores.")
    if sources.edges is None and (sources.undirected or sources.edge_columns != EdgeColumns()):
        raise EvenhandError("--undirected, --source, --target and --weight describe edges. Give --edges.")


def choose_ranker(model: str | Callable[..., Any]) -> _Chosen:
    if callable(model):
        name = getattr(model, "__name__", type(model).__name__)
        return _Chosen(name, f"The model {name}", f"{model.__module__}.{name}", {}, OwnRanker(model, {}))
    spec = specs.Spec.parse(str(model))
    if function := installed.own_model(spec, "ranking", RANKERS):
        parameters = {key: specs.guess_type(value) for key, value in spec.options.items()}
        return _Chosen(spec.label, spec.place, spec.name, spec.options, OwnRanker(function, parameters))
    name = choose(spec.name, RANKERS, what="model", place=spec.place)
    ranker = RANKERS[name].from_spec(spec)
    return _Chosen(spec.label, spec.place, name, ranker.model_dump(mode="json"), ranker)


def _run_models(plan: Plan, chosen: list[_Chosen], network: Network, notes: list[str]) -> list[ModelOutcomes]:
    by_default = not chosen and not network.scores
    if by_default:
        chosen = [
            choose_ranker(name)
            for name in ["pagerank", "inform", *["attrirank"] * bool(network.own_attributes)]
        ]
    labels = list(network.scores)
    for model in chosen:
        if find(model.label, labels):
            raise EvenhandError(
                f'{model.place}: another model is called "{model.label}". Rename it with label=.'
            )
        labels.append(model.label)

    done = {label: Scores(values, plan.sources.ascending) for label, values in network.scores.items()}
    outcomes = [_outcomes(label, "imported", {}, scores) for label, scores in done.items()]

    def scores_of(base: str) -> Scores:
        name = choose(base, done | RANKERS, what="earlier model or built-in", place="base=")
        return done[name] if name in done else RANKERS[name]().score(context)

    context = Context(network, notes, scores_of)
    for model in chosen:
        progress.report(f"Ranking by {model.label}")
        try:
            done[model.label] = model.ranker.score(context)
        except EvenhandError as error:
            if not (by_default and isinstance(error, TooLargeError)):
                raise type(error)(f"{model.place}: {error}") from error
            notes.append(f"{model.label} was left out: {error}")
        else:
            outcomes.append(_outcomes(model.label, model.method, model.parameters, done[model.label]))
    return outcomes


def _outcomes(label: str, method: str, parameters: dict[str, Any], scores: Scores) -> ModelOutcomes:
    facts = {
        "scored": int(np.count_nonzero(~np.isnan(scores.values))),
        "lowest": float(np.nanmin(scores.values)),
        "ascending": scores.ascending,
        **scores.facts,
    }
    return ModelOutcomes(label, method, positions(scores, computed=method != "imported"), parameters, facts)
