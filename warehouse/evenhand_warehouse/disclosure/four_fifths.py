"""The four-fifths rule of thumb, which a reader of impact ratios will ask about."""

import math
from collections.abc import Mapping

from evenhand_warehouse.disclosure.margins import Ratio, impact_ratio_among, impact_ratios
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import impact_ratio
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import IMPACT_RATIO

METHOD = (
    "United States agencies generally take an impact ratio under four fifths as evidence of adverse impact"
    " (29 CFR 1607.4(D)). It is a rule of thumb: a smaller gap can matter, and among few people a larger one"
    " can be chance."
)
SURELY, SHORT_OF_PARITY, PERHAPS_CHANCE = EVIDENCE = (
    "even allowing for chance",
    "by a gap that is unlikely to be chance, though the true ratio may be above 0.80",
    "but it could be chance",
)
MAX_NAMED = 8


def verdicts(table: GroupTable, everyone: Cells) -> list[str]:
    """For a group table, after whatever they must be read with. `everyone` has the hidden too."""
    ratio, large = impact_ratio_among(table.outcomes.measures), impact_ratios(table, everyone)
    if ratio is None or not large:
        return []
    is_the_guidelines_test = impact_ratio.highest_beside(table, ratio, table.reference) is None
    said = under_four_fifths(large, may_clear=is_the_guidelines_test)
    return [*impact_ratio.cautions(table, ratio), *impact_ratio.other_reference(table, ratio), *said]


def under_four_fifths(large: Mapping[Group, Ratio], *, may_clear: bool = True) -> list[str]:
    """A sentence for each strength of evidence, and one for the groups that the hidden could tip."""
    under = {group: ratio for group, ratio in large.items() if _under(ratio.most)}
    said = []
    for words in EVIDENCE:
        named = [_named(group, ratio) for group, ratio in under.items() if _evidence(ratio.high) == words]
        if len(named) > MAX_NAMED:
            named[MAX_NAMED:] = [f"and {len(named) - MAX_NAMED:,} more"]
        if named:
            said.append(f"Below the four-fifths guideline, {words}: {'; '.join(named)}.")
    if unsettled := [g.label for g, ratio in large.items() if _under(ratio.least) and g not in under]:
        names = listing(unsettled, MAX_NAMED)
        said.append(f"No verdict, since the hidden could put it on either side of four fifths: {names}.")
    compared = sum(not math.isnan(ratio.most) for ratio in large.values())
    if may_clear and compared > 1 and not said:
        return ["None of the groups compared has an impact ratio below the four-fifths guideline."]
    return said


def _named(group: Group, ratio: Ratio) -> str:
    at_most = "at most " if ratio.least < ratio.most else ""
    limit = f", upper limit {IMPACT_RATIO.show(ratio.high)}" if ratio.high < 1 else ""
    return f"{group.label} (impact ratio {at_most}{IMPACT_RATIO.show(ratio.most)}{limit})"


def _under(ratio: float) -> bool:
    return round(ratio, 12) < LARGE_RATIO


def _evidence(high: float) -> str:
    return SURELY if high < LARGE_RATIO else SHORT_OF_PARITY if high < 1 else PERHAPS_CHANCE
