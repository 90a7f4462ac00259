"""A ranking's figures that belong to no one group."""

from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.measures.ranking import SELECTED
from evenhand_warehouse.statistics.divergences import DIVERGENCES, ndkl

if TYPE_CHECKING:
    from evenhand_warehouse.ranking.selection import Selection


def summarise(selection: "Selection", cells: Cells) -> dict[str, Any]:
    listed = selection.select(key_columns(cells.partitions), "WHERE selected ORDER BY rank")
    return {
        **movement(selection),
        "kendall_tau": kendall_tau(selection),
        "ndkl": ndkl(cells.locate(listed), cells.sizes),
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
