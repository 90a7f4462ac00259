"""The four-fifths rule of thumb, which a reader of impact ratios will ask about."""

import math
from collections.abc import Mapping

from evenhand_warehouse.disclosure.margins import Ratio, impact_ratio_among, impact_ratios
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import impact_ratio
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import IMPACT_RATIO

METHOD = (
    "United States agencies generally take an impact ratio under four fifths as evidence of adverse impact"
    " (29 CFR 1607.4(D)). It is a rule of thumb: a smaller gap can matter, and among few people a larger one"
    " can be chance."
)
# How sure it is that a ratio is under four fifths, from the surest down.
SURELY = "even allowing for chance"
SHORT_OF_PARITY = "by a gap that is unlikely to be chance, though the true ratio may be above 0.80"
PERHAPS_CHANCE = "but it could be chance"
MAX_NAMED = 8


def verdicts(table: GroupTable, everyone: Cells) -> list[str]:
    """Returns the verdicts on a group table, after any cautions that they must be read with.

    Args:
        table: The table of those who are shown.
        everyone: The same groups with any hidden members too.
    """
    measure = impact_ratio_among(table.outcomes.measures)
    ratios = impact_ratios(table, everyone)
    if measure is None or not ratios:
        return []
    is_the_guidelines_test = impact_ratio.highest_beside(table, measure, table.reference) is None
    said = [
        *impact_ratio.cautions(table, measure),
        *impact_ratio.other_reference(table, measure),
        *under_four_fifths(ratios, may_clear=is_the_guidelines_test),
    ]
    return [at_its_stage(table.outcomes, sentence) for sentence in said]


def under_four_fifths(ratios: Mapping[Group, Ratio], *, may_clear: bool = True) -> list[str]:
    """Returns a sentence for each strength of evidence, and one for the groups that the hidden could tip.

    Args:
        ratios: Those of the groups that are large enough for a verdict.
        may_clear: Whether to say so if no group is under four fifths.
    """
    names_by_evidence: dict[str, list[str]] = {SURELY: [], SHORT_OF_PARITY: [], PERHAPS_CHANCE: []}
    unsettled = []
    for group, ratio in ratios.items():
        if impact_ratio.is_under_four_fifths(ratio.at_most):
            names_by_evidence[_evidence(ratio)].append(_with_its_ratio(group, ratio))
        elif impact_ratio.is_under_four_fifths(ratio.at_least):
            unsettled.append(group.label)

    sentences = []
    for evidence, names in names_by_evidence.items():
        if len(names) > MAX_NAMED:
            names[MAX_NAMED:] = [f"and {len(names) - MAX_NAMED:,} more"]
        if names:
            sentences.append(f"Below the four-fifths guideline, {evidence}: {'; '.join(names)}.")
    if unsettled:
        sentences.append(
            "No verdict, since the hidden could put it on either side of four fifths:"
            f" {listing(unsettled, MAX_NAMED)}."
        )
    compared = sum(not math.isnan(ratio.at_most) for ratio in ratios.values())
    if may_clear and compared > 1 and not sentences:
        return ["None of the groups compared has an impact ratio below the four-fifths guideline."]
    return sentences


def _with_its_ratio(group: Group, ratio: Ratio) -> str:
    figures = IMPACT_RATIO.show(ratio.at_most)
    if ratio.at_least < ratio.at_most:
        figures = f"at most {figures}"
    if ratio.upper_limit < 1:
        figures += f", upper limit {_upper_limit(ratio.upper_limit)}"
    return f"{group.label} (impact ratio {figures})"


def _upper_limit(limit: float) -> str:
    """A limit just over four fifths is not rounded onto it, or the figure would deny the verdict."""
    if LARGE_RATIO < limit <= LARGE_RATIO + 0.005:
        return f"{max(limit, LARGE_RATIO + 0.001):.3f}"
    return IMPACT_RATIO.show(limit)


def _evidence(ratio: Ratio) -> str:
    if ratio.upper_limit < LARGE_RATIO:
        return SURELY
    if ratio.upper_limit < 1:
        return SHORT_OF_PARITY
    return PERHAPS_CHANCE
