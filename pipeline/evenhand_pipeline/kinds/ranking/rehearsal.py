"""What a ranking audit will find in its files, and whether its models fit them."""

from typing import NoReturn

from evenhand_pipeline.choosing import require_new_label
from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.choosing import Chosen
from evenhand_pipeline.kinds.ranking.inputs import read_inputs
from evenhand_pipeline.kinds.ranking.models import RANKERS
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker
from evenhand_pipeline.kinds.ranking.request import RankRequest
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_pipeline.rehearsal import census_of
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.store.folder import Store


def rehearse_ranking(request: RankRequest, store: Store) -> Census:
    """Reads the network as the job will, and runs no model."""
    notes = Notes()
    inputs = read_inputs(request, store, notes)
    network = inputs.network
    if not network.attributes:
        raise EvenhandError(f"There is nothing to make groups of, such as gender. Give {option('nodes')}.")

    labels = list(network.scores)
    context = Context(network, Notes(), _no_scores)
    for model in inputs.chosen:
        require_new_label(model.label, model.place, labels)
        try:
            _check_fit(model, context, earlier=labels)
        except EvenhandError as error:
            raise EvenhandError(f"{model.place}: {error.lines[0]}") from error
        labels.append(model.label)

    counts = [(len(network.ids), "people or other nodes are ranked")]
    if network.graph:
        way = "one-way" if network.graph.directed else "two-way"
        counts.append((network.graph.edge_count, f"{way} links join them"))
    labels += [model.label for model in inputs.by_default]
    remark = f"It ranks them by {listing(labels)}."
    return census_of(
        counts, attributes=network.attributes, sensitive=inputs.sensitive, notes=notes, remarks=[remark]
    )


def _check_fit(model: Chosen, context: Context, *, earlier: list[str]) -> None:
    """Refuses a built-in model that names a base, an attribute or a group that is not there."""
    ranker = model.ranker
    if not isinstance(ranker, Ranker):
        return
    base = getattr(ranker, "base", None)
    if base:
        choose(base, [*earlier, *RANKERS], what="earlier model or built-in", place="base=")
    if not base and not isinstance(ranker, Reranker):
        _ = context.graph  # refuses if there is none
    attributes = getattr(ranker, "attribute", None)
    group = getattr(ranker, "group", None)
    if attributes and group:
        membership.members(context, attributes, group)
    elif attributes:
        membership.groups(context, attributes)


def _no_scores(base: str) -> NoReturn:
    raise AssertionError(f"A rehearsal runs no model, and {base} was asked for.")
