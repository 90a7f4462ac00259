"""What `--within` shows, in sentences: one for the groups asked about, and one for each other finding."""

from collections.abc import Collection, Sequence

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.strength import NEGLIGIBLE_RATIO, Strength, other_side, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.within import WITHIN_RATIO, Adjusted, stratify
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.significance import holm
from evenhand_warehouse.statistics.tally import Floats


def like_with_like(
    table: GroupTable, tried: Sequence[tuple[Cells, int | None]], with_findings: Collection[tuple[str, ...]]
) -> list[str]:
    """`tried` are the sets of groups that findings were sought in, each with its reference."""
    if table.stratified is None:
        return []
    outcomes, alike, tests = table.outcomes, table.stratified.attributes, []
    for cells, reference in tried:
        if not set(cells.attributes) & set(alike) and (strata := stratify(outcomes, cells)):
            eligible = cells.eligible(outcomes.question.min_size)
            adjusted = strata.adjusted(reference, eligible)
            tests.append((cells, reference, adjusted, np.where(eligible, adjusted.p_value, np.nan)))
    p_values = [p for *_, p in tests]
    corrected = np.split(holm(np.concatenate(p_values)), np.cumsum(list(map(len, p_values)))[:-1])
    among, said, quiet = f"Among those alike in {listing(alike)}", [], []
    for (cells, reference, adjusted, _), p_adjusted in zip(tests, corrected, strict=True):
        expected = cells is table.cells or cells.attributes in with_findings
        if gap := _leading_gap(outcomes, cells, reference, adjusted, p_adjusted):
            said += [f"{among}, {gap}"] * (expected or cells.attributes[0] in table.cells.attributes)
        elif expected and not np.isnan(p_adjusted).all():
            quiet.append(" and ".join(cells.attributes))
    if quiet:
        said.append(
            f"{among}, no group's {outcomes.tested.words} stands out from chance in the groups by"
            f" {', or by '.join(quiet)}. That does not show that {listing(alike)} explains a gap."
        )
    return said or [f"{among} there is too little to compare, so nothing can be said either way."]


def _leading_gap(
    outcomes: Outcomes, cells: Cells, reference: int | None, adjusted: Adjusted, p_adjusted: Floats
) -> str | None:
    measure, (ratio, low, high) = outcomes.tested, adjusted.ratio
    detected = np.flatnonzero((p_adjusted < ALPHA) & ~((low <= 1) & (high >= 1)))
    if not len(detected):
        return None
    harm = adjusted.difference * (1 if measure.harm == "high" else -1)
    group = int(min(detected, key=lambda index: (harm[index] <= 0, adjusted.p_value[index])))
    small = NEGLIGIBLE_RATIO <= ratio[group] <= 1 / NEGLIGIBLE_RATIO
    gap = measure.show_gap(float(adjusted.difference[group]))
    favourable = f", and the favourable outcome {WITHIN_RATIO.show(ratio[group])} times as likely"
    whole = bool(cells.eligible(outcomes.question.min_size).all())
    return (
        f"the {measure.words} of {outcomes.nouns} with {cells.group(group).description} is"
        f" {gap} {'higher' if adjusted.difference[group] > 0 else 'lower'} than that of"
        f" {other_side(cells, reference, whole=whole)}{'' if np.isnan(low[group]) else favourable}."
        f" {verdict(outcomes, Strength.SMALL if small else Strength.HEADLINE, p_adjusted[group])}"
    )
