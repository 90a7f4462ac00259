"""Runs a ranking audit's models, and drafts the run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.choosing import require_new_label
from evenhand_pipeline.kinds.ranking import likeness
from evenhand_pipeline.kinds.ranking.choosing import Chosen
from evenhand_pipeline.kinds.ranking.inputs import read_inputs
from evenhand_pipeline.kinds.ranking.models import RANKERS
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_pipeline.kinds.ranking.positions import positions
from evenhand_pipeline.kinds.ranking.ranker import Context, Scores
from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose
from evenhand_warehouse.kinds.ranking.facts import ModelFacts, RunFacts
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

NO_EDGES = pa.schema({"source": pa.int32(), "target": pa.int32(), "weight": pa.float64()})
# The options that a run's provenance keeps, beside its models' labels.
RECORDED_OPTIONS = ("ascending", "undirected", "id", "score", "source", "target", "weight")


@dataclass(frozen=True, kw_only=True)
class _Scored:
    """A model, and the scores that it gave."""

    label: str
    method: str
    parameters: dict[str, Any]
    scores: Scores


def draft_ranking(request: RankRequest, store: Store | None = None) -> Draft:
    """Reads the request's inputs and runs its models. `store` holds any earlier audit that it names."""
    notes = Notes()
    inputs = read_inputs(request, store, notes)
    network = inputs.network
    runner = _Runner(network, notes, ascending=inputs.request.ascending)
    runner.run(inputs.chosen)
    runner.run_if_possible(inputs.by_default)
    similarity = likeness.yardstick(runner.context, len(runner.scored))

    options = {"models": [model.label for model in inputs.chosen]}
    recorded = inputs.request.model_dump(mode="json", include=set(RECORDED_OPTIONS))
    options |= {name: recorded[name] for name in RECORDED_OPTIONS}
    return Draft(
        kind="ranking",
        ids=network.ids,
        attributes=network.attributes,
        derived=frozenset(network.degrees),
        sensitive=inputs.sensitive,
        models=[_outcomes(model, similarity) for model in runner.scored.values()],
        tables=_tables(network, similarity),
        facts=_run_facts(network, similarity).stored(),
        provenance=Provenance(
            inputs=network.inputs, options=options, notes=list(notes), origin=inputs.origin
        ),
    )


class _Runner:
    """Runs models in turn, so that each can take the ready scores or an earlier model as its base.

    Attributes:
        context: What each model is given.
        scored: The ready scores and the models that have run, by label.
    """

    def __init__(self, network: Network, notes: Notes, *, ascending: bool) -> None:
        self.context = Context(network, notes, self._scores_of)
        self.scored: dict[str, _Scored] = {}
        self._unlisted_bases: dict[str, Scores] = {}
        for label, values in network.scores.items():
            scores = Scores(values, ascending=ascending, exact=True)
            self.scored[label] = _Scored(label=label, method="imported", parameters={}, scores=scores)

    def run(self, models: list[Chosen]) -> None:
        labels = list(self.scored)
        for model in models:
            require_new_label(model.label, model.place, labels)
            labels.append(model.label)
        for model in models:
            self._run_one(model, optional=False)

    def run_if_possible(self, models: list[Chosen]) -> None:
        for model in models:
            self._run_one(model, optional=True)

    def _run_one(self, model: Chosen, *, optional: bool) -> None:
        """Runs a model. An optional one that is too large is left out, with a note."""
        progress.report(f"Ranking by {model.label}")
        try:
            scores = model.ranker.score(self.context)
        except EvenhandError as error:
            if optional and isinstance(error, TooLargeError):
                self.context.notes.add(f"{model.label} was left out: {' '.join(error.lines)}")
                return
            first_line, *other_lines = error.lines
            raise type(error)(f"{model.place}: {first_line}", *other_lines) from error
        self.scored[model.label] = _Scored(
            label=model.label, method=model.method, parameters=model.parameters, scores=scores
        )

    def _scores_of(self, base: str) -> Scores:
        """Returns the scores of an earlier model, or else of a built-in one with its defaults."""
        known = dict.fromkeys([*self.scored, *RANKERS])
        name = choose(base, known, what="earlier model or built-in", place="base=")
        if name in self.scored:
            return self.scored[name].scores
        if name not in self._unlisted_bases:
            ranker = RANKERS[name].from_spec(Spec.parse(name, "base"))
            self._unlisted_bases[name] = ranker.score(self.context)
        return self._unlisted_bases[name]


def _tables(network: Network, similarity: Similarity | None) -> dict[str, pa.Table]:
    tables = {"edges": NO_EDGES.empty_table()}
    if network.graph:
        tables["edges"] = network.graph.edge_table()
    if similarity and similarity.lists_pairs:
        tables |= likeness.nearest(similarity)
    return tables


def _run_facts(network: Network, similarity: Similarity | None) -> RunFacts:
    words = similarity.words if similarity else None
    if network.graph is None:
        return RunFacts(similarity=words)
    return RunFacts(edges=network.graph.edge_count, directed=network.graph.directed, similarity=words)


def _outcomes(model: _Scored, similarity: Similarity | None) -> ModelOutcomes:
    scores = model.scores
    table = positions(scores)
    for name, values in scores.flow.items():
        table = table.append_column(name, pa.array(values))
    if similarity and similarity.lists_pairs:
        ranks = table["rank"].fill_null(0).to_numpy()
        for name, column in likeness.rivals(similarity, ranks).items():
            table = table.append_column(name, column)
    facts = ModelFacts(
        scored=int(np.count_nonzero(~np.isnan(scores.values))),
        lowest=float(np.nanmin(scores.values)),
        ascending=scores.ascending,
        flow=list(scores.flow),
        individual_bias=likeness.individual_bias(similarity, scores),
        of_method=scores.facts,
    )
    # A default that depends on the data is recorded as what it came to.
    values_used = scores.facts.stored()
    parameters = {name: values_used.get(name, given) for name, given in model.parameters.items()}
    return ModelOutcomes(
        label=model.label, method=model.method, table=table, parameters=parameters, facts=facts.stored()
    )
