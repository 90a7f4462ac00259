"""The graph, attributes and ready scores that an earlier audit stored, so that no file is needed again."""

import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.kinds.ranking.graph import Graph
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_warehouse.categories import as_categories
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.manifest import Attribute, Model
from evenhand_warehouse.store.run import Run


def open_ranking(store: Store, reference: str) -> Run:
    """Opens the run that `from_audit` names, and refuses one of another kind."""
    place = option("from_audit", reference)
    try:
        run = store.run(reference)
    except EvenhandError as error:
        # The store's own message names its folder, which a form must not show.
        raise EvenhandError(f"{place}: no such audit can be opened. Name one that is listed.") from error
    if run.manifest.kind != "ranking":
        raise EvenhandError(f"{place}: {run.entry.audit} is not a ranking, so it has no graph to take.")
    return run


def imported_models(run: Run) -> list[Model]:
    return [model for model in run.manifest.models if model.method == "imported"]


def stored_network(run: Run) -> Network:
    """Returns what a ranking was built from. Scores that it computed are not among that."""
    subjects = run.query(f"FROM {run.scan('subjects')}")
    own_attributes = {}
    degrees = {}
    for attribute in run.manifest.attributes:
        values = _as_declared(attribute, subjects[attribute.column].combine_chunks())
        if attribute.derived:
            degrees[attribute.name] = values
        else:
            own_attributes[attribute.name] = values
    return Network(
        ids=subjects["id"].combine_chunks(),
        own_attributes=own_attributes,
        degrees=degrees,
        graph=_graph(run),
        scores={model.label: _scores(run, model) for model in imported_models(run)},
        inputs=list(run.manifest.provenance.inputs),
    )


def _as_declared(attribute: Attribute, values: pa.Array) -> pa.Array:
    if not attribute.categorical:
        return values
    if attribute.order is None:
        return as_categories(values)
    return as_categories(values, pa.array(attribute.order))


def _graph(run: Run) -> Graph | None:
    facts = RunFacts.of(run.manifest)
    if not facts.has_graph:
        return None
    edges = run.query(f"FROM {run.scan('edges')}")  # an undirected edge is already there both ways
    ends = (edges["source"].to_numpy(), edges["target"].to_numpy())
    size = run.manifest.subjects
    return Graph(sparse.csr_array((edges["weight"].to_numpy(), ends), shape=(size, size)), facts.directed)


def _scores(run: Run, model: Model) -> Floats:
    """Returns a model's scores, with NaN where a node has none."""
    scores: Floats = run.query(f"SELECT score FROM {run.scan(model.file)}")["score"].to_numpy()
    return scores
