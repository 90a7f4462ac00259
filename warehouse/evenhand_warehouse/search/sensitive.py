"""Chooses, among the gaps by a sensitive attribute, those that a search lists first."""

import numpy as np
from scipy import special

from evenhand_warehouse.search.echoes import FEWEST_LEADERS, SHARE_KEPT, most_examined
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.statistics.intervals import ALPHA


def fold(alike: OthersAlike, limit: int) -> dict[int, list[int]]:
    """The groups that lead, the clearest gap first, each with those that only repeat its gap.

    Each leader's gap is taken off its members' outcomes. A later group is an echo if its own gap then
    falls under the bar and loses a third, so a part with a wider gap than the rest keeps its row.
    """
    space, cells, bar = alike.space, alike.cells, _bar(alike)
    gaps = space.tally.mean - alike.tally.mean
    explained = np.zeros(len(cells.count))  # of each cell's total
    in_leader = np.zeros((len(cells.count), 0), bool)
    leaders: dict[int, list[int]] = {}
    ranks: dict[int, tuple[bool, float]] = {}
    for group in _examined(alike, bar):
        members, evidence = space.members(group), alike.evidence[group]
        own_explained = explained[members].sum() / space.tally.weight[group]
        others_explained = explained[alike.members(group)].sum() / alike.tally.weight[group]
        gap_left = gaps[group] - own_explained + others_explained
        evidence_left = evidence * gap_left / gaps[group]
        if evidence_left < min(bar, SHARE_KEPT * evidence):
            shared = np.einsum("c,cl->l", cells.count[members], in_leader[members])
            if shared.any():
                leaders[list(leaders)[shared.argmax()]].append(group)
                continue
        if len(leaders) == max(limit, FEWEST_LEADERS):
            break
        leaders[group] = []
        ranks[group] = _rank(alike, group, evidence=min(evidence_left, evidence), bar=bar)
        explained[members] += gap_left * cells.weight[members]
        in_leader = np.column_stack([in_leader, np.zeros(len(in_leader), bool)])
        in_leader[members, -1] = True
    return {group: leaders[group] for group in sorted(leaders, key=lambda group: ranks[group])}


def _bar(alike: OthersAlike) -> float:
    """The evidence that luck may give the best of the groups tested, by Bonferroni's bound."""
    tests = max(alike.tested.sum(), 1) * (1 if alike.side else 2)
    return float(-special.ndtri(ALPHA / tests))


def _examined(alike: OthersAlike, bar: float) -> list[int]:
    """The clearest gaps, and however weak it is, every gap of one sensitive value."""
    shown: list[int] = np.flatnonzero(alike.p_adjusted < ALPHA).tolist()
    ranked = sorted(
        shown, key=lambda group: _rank(alike, group, evidence=float(alike.evidence[group]), bar=bar)
    )
    most = most_examined(alike.space)
    return ranked[:most] + [group for group in ranked[most:] if alike.space.depths[group] == 1]


def _rank(alike: OthersAlike, group: int, *, evidence: float, bar: float) -> tuple[bool, float]:
    """Sorts real values before such as "Unknown", and then the clearest gap first.

    Each condition must earn its place, or one that luck favours would be added to the real ones.
    """
    clarity = max(evidence, 0) ** 2 - bar**2 * int(alike.space.depths[group])
    return bool(alike.unidentified[group]), -round(float(clarity), 6)
