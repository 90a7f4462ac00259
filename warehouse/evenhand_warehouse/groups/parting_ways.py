"""Sentences for wherever an adverse-impact test, taken alone, goes against the table's own verdict."""

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Flags

USUAL_MARK = 2  # standard deviations
MAX_NAMED = 5


def where_the_tests_part_ways(table: GroupTable) -> list[str]:
    """Says why, wherever the exact test or two standard deviations go against the table's own verdict."""
    tests = table.adverse_impact
    if tests is None or not table.tests_the_decisions:
        return []
    compared = table.compared
    significant = compared.contrast.significant
    passes_exactly = tests.fisher_p < ALPHA
    fails_exactly = tests.fisher_p >= ALPHA
    is_far = np.abs(tests.z) >= USUAL_MARK

    said = only_when_taken_alone(compared, ~significant & (passes_exactly | (is_far & ~fails_exactly)))
    if (overstated := ~significant & is_far & fails_exactly).any():
        said.append(
            f"The gap for {_labels(compared, overstated)} is 2 or more standard deviations, but that figure"
            " is an approximation, and overstates a gap where counts are small. By the exact test, as in the"
            " group table, it could be chance."
        )
    if (marginal := significant & fails_exactly).any():
        said.append(
            f"The gap for {_labels(compared, marginal)} is borderline. The group table finds it unlikely to"
            " be chance, and the exact test falls short of that: the table uses that test's mid-p form, which"
            " is less cautious."
        )
    if (understated := significant & ~is_far & ~fails_exactly).any():
        said.append(
            f"The gap for {_labels(compared, understated)} is under 2 standard deviations, yet unlikely to be"
            " chance. That mark is a rule of thumb, so go by the p-value."
        )
    return said


def only_when_taken_alone(compared: Compared, places: Flags, *, gap: str = "gap") -> list[str]:
    """Explains the gaps that a single test passes, and the table's own does not."""
    said = []
    corrected_away = places & (compared.contrast.p_value < ALPHA) & is_corrected(compared)
    if corrected_away.any():
        looked_at = f"among {compared.family.groups:,} groups"
        if compared.family.groups == 2:
            looked_at = "with every stage tested,"
        elif compared.family.strictness > 1:
            looked_at += ", each tested at every stage,"
        said.append(
            f"Taken alone, the {gap} for {_labels(compared, corrected_away)} would be unlikely to be chance."
            f" But {looked_at} some gap will often look so by luck. The group table allows for that,"
            " and finds that it could be chance."
        )
    if (borderline := places & ~corrected_away).any():
        said.append(
            f"The {gap} for {_labels(compared, borderline)} is borderline. It passes the usual mark here, but"
            " the group table's test is more cautious, and finds that it could be chance."
        )
    return said


def is_corrected(compared: Compared) -> bool:
    return compared.family.groups > 2 or compared.family.strictness > 1


def _labels(compared: Compared, places: Flags) -> str:
    return listing((compared.group(int(place)).label for place in np.flatnonzero(places)), MAX_NAMED)
