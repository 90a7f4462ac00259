"""Chooses, among the gaps by a sensitive attribute, those that a search lists first."""

import numpy as np

from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import bonferroni_bar
from evenhand_warehouse.search.leaders import Folded, Leaders, max_examined
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.statistics.intervals import ALPHA


def fold(alike: OthersAlike, limit: int) -> Folded:
    """Returns the groups that lead, the clearest gap first, each with those that only repeat its gap.

    A part of a leader that has a wider gap than the rest keeps its row.

    Args:
        alike: Each group's test against the others who are like it.
        limit: How many rows will be listed.
    """
    bar = bonferroni_bar(max(int(alike.tested.sum()), 1) * alike.space.cells.looks, alike.side)
    allowance = alike.allowance()
    leaders = Leaders(bar=bar, limit=limit)
    ranks: dict[int, tuple[bool, float]] = {}
    for group in _examined(alike, bar):
        progress.advance()
        evidence = alike.evidence[group]
        examined = allowance.examine(group, evidence)
        if leaders.explain(evidence=evidence, evidence_left=examined.evidence_left):
            shared_members = examined.shared_members()
            if shared_members.any():
                leaders.add_echo(group, shared_members)
                continue
        if leaders.are_enough:
            break
        leaders.add(group)
        ranks[group] = _rank(alike, group, evidence=min(examined.evidence_left, evidence), bar=bar)
        examined.lead()
    clearest_first = sorted(ranks, key=lambda group: ranks[group])
    return {group: leaders.folded[group] for group in clearest_first}


def _examined(alike: OthersAlike, bar: float) -> list[int]:
    """Returns the clearest gaps, and however weak it is, every gap of one sensitive value."""
    with_gap: list[int] = np.flatnonzero(alike.p_adjusted < ALPHA).tolist()
    with_gap.sort(key=lambda group: _rank(alike, group, evidence=float(alike.evidence[group]), bar=bar))
    cut = max_examined(alike.space)
    of_one_value = [group for group in with_gap[cut:] if alike.space.depths[group] == 1]
    return with_gap[:cut] + of_one_value


def _rank(alike: OthersAlike, group: int, *, evidence: float, bar: float) -> tuple[bool, float]:
    """Returns a key that sorts real values before such as "Unknown", and then the clearest gap first.

    Each condition must earn its place, or one that luck favours would be added to the real ones.
    """
    conditions = int(alike.space.depths[group])
    clarity = max(evidence, 0) ** 2 - bar**2 * conditions
    return bool(alike.unidentified[group]), -round(float(clarity), 6)
