"""A ranking's figures that belong to no one group."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.kinds.ranking.measures import SELECTED
from evenhand_warehouse.statistics.divergences import DIVERGENCES, ndkl

if TYPE_CHECKING:
    from evenhand_warehouse.kinds.ranking.selection import Selection

NO_SIMILARITY = (
    "This audit does not say which nodes are similar. Add the model inform, with similarity=attributes if"
    " there is no graph."
)


def summarise(selection: "Selection", cells: Cells) -> dict[str, Any]:
    listed = selection.select(key_columns(cells.partitions), "WHERE selected ORDER BY rank")
    # It is of the whole network, so it would count those whom a report hides.
    bias = None if selection.question.withheld else selection.model.facts["individual_bias"]
    before = selection.base.facts["individual_bias"]
    return {
        **movement(selection),
        "kendall_tau": kendall_tau(selection),
        "ndkl": ndkl(cells.locate(listed), cells.sizes) if len(cells.sizes) > 1 else None,
        "individual_bias": bias,
        "bias_cut": 1 - bias / before if bias is not None and before else None,
        "divergence": {
            name: divergence(selection, cells.margin(position))
            for position, name in enumerate(cells.attributes)
        },
    }


def movement(selection: "Selection") -> dict[str, int]:
    """A selected node that the base does not rank has been promoted."""
    counts: dict[str, int] = selection.select(
        """
        count(*) FILTER (base_selected) AS overlap,
        count(*) FILTER (rank < base_rank OR base_rank IS NULL) AS promoted,
        count(*) FILTER (rank > base_rank) AS demoted,
        count(*) FILTER (rank = base_rank) AS unchanged
        """,
        "WHERE selected",
    ).to_pylist()[0]
    return counts


def divergence(selection: "Selection", cells: Cells) -> float | None:
    return DIVERGENCES[selection.divergence].of_counts(cells[SELECTED].total, cells.sizes)


def kendall_tau(selection: "Selection") -> float | None:
    model, base = selection.model, selection.base

    def compute() -> float | None:
        both = selection.select("score, base_score", "WHERE score IS NOT NULL AND base_score IS NOT NULL")
        scores, base_scores = both["score"].to_numpy(), both["base_score"].to_numpy()
        if not len(scores) or np.ptp(scores) == 0 or np.ptp(base_scores) == 0:
            return None
        if model == base:
            return 1.0
        from scipy.stats import kendalltau  # slow to import

        tau = float(kendalltau(scores, base_scores).statistic)
        return tau if model.facts["ascending"] == base.facts["ascending"] else -tau

    return selection.run.remember(("tau", model.file, base.file, selection.condition), compute)


def tensions(selection: "Selection", summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The models that mend one kind of fairness and harm the other, each by a hundredth or more."""
    base = summaries[selection.base.label]

    def change(summary: Mapping[str, Any], name: str) -> int:
        if None in (summary[name], base[name]) or abs(summary[name] - base[name]) <= 0.01 * base[name]:
            return 0
        return 1 if summary[name] > base[name] else -1

    kinds = {
        (-1, 1): "Fairer to groups, but less fair to similar individuals",
        (1, -1): "Fairer to similar individuals, but less fair to groups",
    }
    changes = {model: (change(s, "ndkl"), change(s, "individual_bias")) for model, s in summaries.items()}
    said = [
        f"{words} than {selection.base.label}, each by 1% or more: {listing(models)}."
        for kind, words in kinds.items()
        if (models := [model for model, own in changes.items() if own == kind])
    ]
    for model in selection.run.manifest.models:
        if (
            model.parameters.get("variant") in ("model", "graph")
            and (own := model.facts.get("bias_cut")) is not None
        ):
            said.append(
                f"{model.label} starts from another PageRank. Its debiasing alone cuts {own:.1%} of the bias."
            )
    if any(m.method == "imported" and m.facts["individual_bias"] for m in selection.run.manifest.models):
        said.append(
            "Individual bias falls if a constant is added to scores, so it says little across scales."
        )
    alike = selection.run.manifest.facts["similarity"]
    unscaled = [model for model, own in summaries.items() if own["individual_bias"] is None]
    if alike and unscaled:
        said.append(f"No individual bias, since their scores cannot be scaled to sum 1: {listing(unscaled)}.")
    return [*said, f"Nodes count as similar by {alike}." if alike else NO_SIMILARITY]
