"""How score travels along edges, and how the groups are linked.

A model whose scores travel stores columns beside them. An edge passes on its weight times `gives` of its
source and `takes` of its target, plus the same of `also_gives` and `also_takes`. The rest is `teleport`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.kinds.ranking.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.store.manifest import Manifest, Model
from evenhand_warehouse.wording import percent

FILTERED_OUT = "filtered out"  # stands for the group of a node that the filter leaves out
NO_GRAPH = "This audit has no graph. Build it with edges to see how nodes are linked."
FLOW_COLUMNS = (
    GROUP,
    column("node_share", "Share of nodes", form=Form.SHARE),
    column("score_share", "Share of score", form=Form.SHARE),
    column("from_own_group", "From its own", "Passed on by the group's own members.", Form.SHARE),
    column("from_others", "From others", "Passed on by all other nodes.", Form.SHARE),
    column("from_restarts", "From restarts", "What reaches it along no edge.", Form.SHARE),
)
MIXING_COLUMNS = (
    GROUP,
    column("links_received", "Links to a member", "The mean weight of the edges that point at a member."),
    column("own_links", "Its links that stay inside", "The share of its outgoing weight.", Form.SHARE),
    column("own_links_at_random", "Under random mixing", "Its share of all incoming weight.", Form.SHARE),
)


class Edges(NamedTuple):
    """Stored edges, which name nodes by their rows."""

    sources: Integers
    targets: Integers
    weights: Floats


@dataclass(frozen=True)
class Flows:
    """The score that reaches each group.

    Attributes:
        between: What passes along edges, as a sparse matrix. It has a row for each source group and a last
            for the nodes that the filter leaves out, and a column for each target group.
        teleport: What reaches it along no edge.
        totals: Its whole score.
    """

    between: Any
    teleport: Floats
    totals: Floats


def edges(selection: Selection, condition: str = "true") -> Edges:
    """Returns the edges that meet a condition in SQL."""
    run = selection.run
    if not RunFacts.of(run.manifest).has_graph:
        raise DoesNotHoldError(NO_GRAPH)
    table = run.query(f"FROM {run.scan('edges')} WHERE {condition}")
    return Edges(table["source"].to_numpy(), table["target"].to_numpy(), table["weight"].to_numpy())


def flow_columns(selection: Selection) -> dict[str, Floats]:
    """Returns the model's scores, and the columns that say how they travel."""
    if not selection.facts.flow:
        raise _no_flow(selection)
    run = selection.run
    table = run.query(
        f"SELECT score, {', '.join(selection.facts.flow)} FROM {run.scan(selection.model.file)}"
    )
    return {name: table[name].to_numpy() for name in table.column_names}


def why_no_flow(model: Model) -> str:
    """Returns the sentence that says why a model's scores cannot be traced."""
    reason = "are imported" if model.method == "imported" else "are not passed along edges"
    return f"The scores of {model.label} {reason}, so they have no flow to trace."


def models_with_flow(manifest: Manifest) -> list[Model]:
    """Returns the models whose scores can be traced, with any PageRank first, as the best known."""
    with_flow = [model for model in manifest.models if ModelFacts.of(model).flow]
    return sorted(with_flow, key=lambda model: model.method != "pagerank")


def _no_flow(selection: Selection) -> DoesNotHoldError:
    run = selection.run
    if with_flow := models_with_flow(run.manifest):
        remedy = f"Choose a model such as {with_flow[0].label}."
    elif RunFacts.of(run.manifest).has_graph:
        remedy = f"To compute PageRank on this graph, rank it with {option('from_audit', run.entry.audit)}."
    else:
        remedy = f"Build the audit with edges and {option('models', 'pagerank')}."
    return DoesNotHoldError(f"{why_no_flow(selection.model)} {remedy}")


def passed(columns: dict[str, Floats], along: Edges) -> Floats:
    """Returns the score that each edge passes on, given a model's `flow_columns`."""
    carried = columns["gives"][along.sources]
    if "takes" in columns:
        carried = carried * columns["takes"][along.targets]
    if "also_gives" in columns:
        carried += columns["also_gives"][along.sources] * columns["also_takes"][along.targets]
    return np.asarray(along.weights * carried)


def group_of_each(selection: Selection, cells: Cells) -> Integers:
    """Returns each node's group. One that the filter leaves out has the number after the last group's."""

    def compute() -> Integers:
        columns = f"{key_columns(cells.partitions)}, coalesce({selection.condition}, false) AS kept"
        keys = selection.run.query(f"SELECT {columns} FROM {selection.run.scan('subjects')}")
        groups = np.full(len(keys), len(cells.sizes), np.int32)
        groups[keys["kept"].to_numpy()] = cells.locate(keys.filter(keys["kept"]))
        return groups  # type: ignore[return-value]  # narrower, to halve the memory

    return selection.run.remember(("group of each", selection.condition, cells.partitions), compute)


def flows(selection: Selection, cells: Cells) -> Flows:
    key = ("flows", selection.model.file, selection.condition, cells.partitions)
    return selection.run.remember(key, lambda: _flows(selection, cells))


def _flows(selection: Selection, cells: Cells) -> Flows:
    columns = flow_columns(selection)
    groups = group_of_each(selection, cells)
    count = len(cells.sizes)
    links = edges(selection)
    ends = (groups[links.sources], groups[links.targets])
    between = sparse.csr_array((passed(columns, links), ends), shape=(count + 1, count + 1))
    teleport = np.bincount(groups, columns["teleport"])[:count]
    totals = np.bincount(groups, columns["score"])[:count]
    return Flows(between[:, :count], teleport.astype(float), totals.astype(float))


def flow_records(selection: Selection, cells: Cells) -> list[dict[str, Any]]:
    """Returns every flow into each group. They add up to the group's score."""
    inflows = flows(selection, cells)
    groups = [cells.group(number) for number in range(len(cells.sizes))]
    sources = [*groups, FILTERED_OUT]
    between = inflows.between.tocoo()
    records = []
    for source, target, score in zip(between.row, between.col, between.data, strict=True):
        records.append({"source": sources[source], "target": groups[target], "score": float(score)})
    for group, score in zip(groups, inflows.teleport, strict=True):
        records.append({"source": "restarts", "target": group, "score": float(score)})
    return records


def score_sources(selection: Selection, cells: Cells) -> Exhibit:
    """Returns how much of each group's score comes from its own members, from others and from restarts."""
    inflows = flows(selection, cells)
    from_own_group = inflows.between.diagonal()
    from_others = inflows.between.sum(axis=0) - from_own_group
    figures = {
        "node_share": cells.sizes / cells.sizes.sum(),
        "score": inflows.totals,
        "score_share": divide(inflows.totals, inflows.totals.sum()),
        "from_own_group": divide(from_own_group, inflows.totals),
        "from_others": divide(from_others, inflows.totals),
        "from_restarts": divide(inflows.teleport, inflows.totals),
    }
    return Exhibit(by_group(cells, figures), FLOW_COLUMNS)


def homophily(selection: Selection, cells: Cells) -> Exhibit:
    """Returns how far each group links to itself, against nodes that keep their degrees and link at random.

    Self-loops are left out.
    """
    key = ("homophily", selection.condition, cells.partitions)
    return selection.run.remember(key, lambda: _homophily(selection, cells))


def _homophily(selection: Selection, cells: Cells) -> Exhibit:
    groups = group_of_each(selection, cells)
    count = len(cells.sizes)
    links = edges(selection, "source <> target")
    source_groups = groups[links.sources]
    target_groups = groups[links.targets]
    sent = np.bincount(source_groups, links.weights, count + 1)[:count]
    if not sent.any():
        raise DoesNotHoldError("These nodes link to no others.")
    weights_inside = np.where(source_groups == target_groups, links.weights, 0)
    kept_inside = np.bincount(source_groups, weights_inside, count + 1)[:count]
    received = np.bincount(target_groups, links.weights, count + 1)
    inside_at_random = received[:count] / received.sum()  # a link may also go to a node that is filtered out
    figures = {
        "links_received": received[:count] / cells.sizes,
        "own_links": divide(kept_inside, sent),
        "own_links_at_random": inside_at_random,
    }

    observed = kept_inside.sum() / sent.sum()
    expected = (sent * inside_at_random).sum() / sent.sum()
    remark = (
        f"{percent(observed)} of links stay inside a group, where random mixing would give"
        f" {percent(expected)}"
    )
    if expected < 1:
        assortativity = (observed - expected) / (1 - expected)  # Newman, 2003
        remark += f" (assortativity {assortativity:z.2f})"
    return Exhibit(by_group(cells, figures), MIXING_COLUMNS, [f"{remark}."])


def by_group(cells: Cells, figures: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns a record for each group, from arrays that have a value for each."""
    columns = {name: plain(values) for name, values in figures.items()}
    records = []
    for number in range(len(cells.sizes)):
        values = {name: values[number] for name, values in columns.items()}
        records.append({"group": cells.group(number), **values})
    return records
