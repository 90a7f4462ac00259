"""How score travels along edges, and how the groups are linked.

A model whose scores travel stores columns beside them. An edge passes on its weight times `gives` of its
source and `takes` of its target, plus the same of `also_gives` and `also_takes`. The rest is `teleport`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.wording import percent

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


@dataclass(frozen=True)
class Flows:
    between: (
        Any  # sparse; a row for each source group and a last for the filtered out, a column for each target
    )
    teleport: Floats
    totals: Floats


def edges(selection: Selection, condition: str = "true") -> tuple[Integers, Integers, Floats]:
    run = selection.run
    if "edges" not in run.manifest.facts:
        raise DoesNotHoldError("This audit has no graph. Build it with edges to see how nodes are linked.")
    table = run.query(f"FROM {run.scan('edges')} WHERE {condition}")
    return table["source"].to_numpy(), table["target"].to_numpy(), table["weight"].to_numpy()


def flow_columns(selection: Selection) -> dict[str, Floats]:
    model, run = selection.model, selection.run
    if not model.facts["flow"]:
        able = [other.label for other in run.manifest.models if other.facts["flow"]]
        why = "are imported" if model.method == "imported" else "are not passed along edges"
        remedy = (
            f"Choose a model such as {able[0]}."
            if able
            else f"Build the audit with edges and {option('model')} pagerank."
        )
        raise DoesNotHoldError(f"The scores of {model.label} {why}, so they have no flow to trace. {remedy}")
    table = run.query(f"SELECT score, {', '.join(model.facts['flow'])} FROM {run.scan(model.file)}")
    return {name: table[name].to_numpy() for name in table.column_names}


def passed(columns: dict[str, Floats], sources: Integers, targets: Integers, weights: Floats) -> Floats:
    carried = columns["gives"][sources] * (columns["takes"][targets] if "takes" in columns else 1)
    if "also_gives" in columns:
        carried += columns["also_gives"][sources] * columns["also_takes"][targets]
    return np.asarray(weights * carried)


def group_of_each(selection: Selection, cells: Cells) -> Integers:
    """In the nodes' order. One that the filter leaves out has the number after the last group's."""

    def compute() -> Integers:
        sql = f"SELECT {key_columns(cells.partitions)}, coalesce({selection.condition}, false) AS kept"
        keys = selection.run.query(f"{sql} FROM {selection.run.scan('subjects')}")
        groups = np.full(len(keys), len(cells.sizes), np.int32)
        groups[keys["kept"].to_numpy()] = cells.locate(keys.filter(keys["kept"]))
        return groups  # type: ignore[return-value]

    return selection.run.remember(("group of each", selection.condition, cells.partitions), compute)


def flows(selection: Selection, cells: Cells) -> Flows:
    def compute() -> Flows:
        columns, groups, count = flow_columns(selection), group_of_each(selection, cells), len(cells.sizes)
        sources, targets, weights = edges(selection)
        amounts = passed(columns, sources, targets, weights)
        between = sparse.csr_array((amounts, (groups[sources], groups[targets])), shape=(count + 1,) * 2)
        teleport, totals = (np.bincount(groups, columns[name])[:count] for name in ("teleport", "score"))
        return Flows(between[:, :count], teleport.astype(float), totals.astype(float))

    return selection.run.remember(
        ("flows", selection.model.file, selection.condition, cells.partitions), compute
    )


def flow_records(selection: Selection, cells: Cells) -> list[dict[str, Any]]:
    """Every flow into each group. They add up to the group's score."""
    found, groups = flows(selection, cells), [cells.group(n) for n in range(len(cells.sizes))]
    between, sources = found.between.tocoo(), [*groups, "filtered out"]
    return [
        {"source": sources[source], "target": groups[target], "score": float(score)}
        for source, target, score in zip(between.row, between.col, between.data, strict=True)
    ] + [
        {"source": "restarts", "target": g, "score": float(s)}
        for g, s in zip(groups, found.teleport, strict=True)
    ]


def score_sources(selection: Selection, cells: Cells) -> Exhibit:
    found = flows(selection, cells)
    own, whole = found.between.diagonal(), found.totals.sum()
    figures = {
        "node_share": cells.sizes / cells.sizes.sum(),
        "score": found.totals,
        "score_share": divide(found.totals, whole),
        "from_own_group": divide(own, found.totals),
        "from_others": divide(found.between.sum(axis=0) - own, found.totals),
        "from_restarts": divide(found.teleport, found.totals),
    }
    return Exhibit(by_group(cells, figures), FLOW_COLUMNS)


def homophily(selection: Selection, cells: Cells) -> Exhibit:
    """Against a network in which nodes keep their degrees and link at random. Self-loops are left out."""

    def compute() -> Exhibit:
        groups, count = group_of_each(selection, cells), len(cells.sizes)
        sources, targets, weights = edges(selection, "source <> target")
        sources, targets = groups[sources], groups[targets]
        sent, received, kept = (
            np.bincount(side, amounts, count + 1)
            for side, amounts in (
                (sources, weights),
                (targets, weights),
                (sources, weights * (sources == targets)),
            )
        )
        if not sent[:count].any():
            raise DoesNotHoldError("These nodes link to no others.")
        at_random = received / received.sum()
        figures = {"links_received": received[:count] / cells.sizes, "own_links": divide(kept, sent)[:count]}
        found, expected = (
            kept[:count].sum() / sent[:count].sum(),
            (sent * at_random)[:count].sum() / sent[:count].sum(),
        )
        said = (
            f"{percent(found)} of links stay inside a group, where random mixing would give"
            f" {percent(expected)}"
        )
        said += f" (assortativity {(found - expected) / (1 - expected):z.2f})." if expected < 1 else "."
        return Exhibit(
            by_group(cells, figures | {"own_links_at_random": at_random[:count]}), MIXING_COLUMNS, [said]
        )

    return selection.run.remember(("homophily", selection.condition, cells.partitions), compute)


def by_group(cells: Cells, figures: dict[str, Any]) -> list[dict[str, Any]]:
    columns = {name: plain(values) for name, values in figures.items()}
    return [
        {"group": cells.group(n)} | {name: values[n] for name, values in columns.items()}
        for n in range(len(cells.sizes))
    ]
