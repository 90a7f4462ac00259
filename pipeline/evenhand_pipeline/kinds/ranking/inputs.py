"""What a request says to rank and by which models, whether it names files, a data set or an earlier audit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand_pipeline.kinds.ranking.choosing import Chosen, choose_rankers
from evenhand_pipeline.kinds.ranking.network import Network, read_network
from evenhand_pipeline.kinds.ranking.public_data import with_dataset
from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.kinds.ranking.stored_network import imported_models, open_ranking, stored_network
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.kinds.ranking.facts import ModelFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """A request, read.

    Attributes:
        request: The same, with what its data set or earlier audit settles.
        network: The nodes, the graph and any ready scores.
        chosen: The models that it names.
        by_default: The models to run since it names none. One that is too large is left out.
        sensitive: The attributes that the audit opens on.
        origin: A line on where the data came from, if that is known.
    """

    request: RankRequest
    network: Network
    chosen: list[Chosen]
    by_default: list[Chosen]
    sensitive: list[str]
    origin: str


def read_inputs(request: RankRequest, store: Store | None, notes: Notes) -> Inputs:
    """Reads what a request names, and runs no model. `store` holds any earlier audit."""
    if request.from_audit is None:
        return _from_files(request, notes)
    request.require_inputs()
    assert store is not None
    return _from_audit(request, open_ranking(store, request.from_audit), notes)


def _from_files(request: RankRequest, notes: Notes) -> Inputs:
    request, origin = with_dataset(request)
    request.require_inputs()
    chosen = choose_rankers(request.models, request.sweep)  # before the reading, which can be slow
    network = read_network(request, notes)
    usual = []
    if not (chosen or network.scores):
        usual = ["pagerank", "inform"]
        if network.own_attributes:
            usual.append("attrirank")
    return Inputs(
        request=request,
        network=network,
        chosen=chosen,
        by_default=choose_rankers(usual),
        sensitive=_spelled(network, request.sensitive),
        origin=origin,
    )


def _from_audit(request: RankRequest, earlier: Run, notes: Notes) -> Inputs:
    chosen = choose_rankers(request.models, request.sweep)
    network = stored_network(earlier)
    reference = earlier.entry.reference
    notes.add(f"The nodes, edges and any ready scores are those of {reference}, whose notes on them hold.")
    walks = []
    if not chosen:
        if network.graph is None:
            place = option("from_audit", request.from_audit)
            raise EvenhandError(f"{place}: {reference} has no graph, so PageRank cannot be computed on it.")
        # Both pass score along edges. PageRank is last, so that the audit opens on it.
        walks = ["attrirank", "pagerank"] if network.own_attributes else ["pagerank"]

    origin = earlier.manifest.provenance.origin
    if origin and network.scores:  # it may say that all the scores are someone else's
        origin += f" Models other than {listing(network.scores)} are evenhand's."
    ascending = any(ModelFacts.of(model).ascending for model in imported_models(earlier))
    return Inputs(
        request=request.but(ascending=ascending),
        network=network,
        chosen=[_told_from_ready_scores(model, network) for model in chosen],
        by_default=[_told_from_ready_scores(model, network) for model in choose_rankers(walks)],
        sensitive=_spelled(network, request.sensitive or earlier.manifest.sensitive),
        origin=origin,
    )


def _told_from_ready_scores(model: Chosen, network: Network) -> Chosen:
    """Returns the model with another label, if ready scores go by its own."""
    if find(model.label, network.scores):
        return replace(model, label=f"computed {model.label}")
    return model


def _spelled(network: Network, sensitive: Sequence[str]) -> list[str]:
    """Returns each of the names once, as its attribute spells it."""
    return list(dict.fromkeys(network.attribute(name, option("sensitive"))[0] for name in sensitive))
