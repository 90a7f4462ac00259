"""The four-fifths rule of thumb, which a reader of impact ratios will ask about."""

import math
from collections.abc import Mapping

from evenhand_warehouse.disclosure.margins import Ratio
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.measures.ranking import IMPACT_RATIO

METHOD = (
    "United States agencies generally take an impact ratio under four fifths as evidence of adverse impact"
    " (29 CFR 1607.4(D)). It is a rule of thumb: a smaller gap can matter, and among few people a larger one"
    " can be chance."
)
SURELY, SHORT_OF_PARITY, PERHAPS_CHANCE = EVIDENCE = (
    "with all of its interval",
    "with an interval that reaches above that but stays under 1",
    "with an interval that reaches 1, so perhaps by chance",
)


def under_four_fifths(large: Mapping[Group, Ratio]) -> list[str]:
    """A sentence for each strength of evidence, and one for the groups that the hidden could tip."""
    under = {group: ratio for group, ratio in large.items() if _under(ratio.most)}
    said = []
    for words in EVIDENCE:
        named = [
            f"{group.label}, {'at most ' * (ratio.least < ratio.most)}{IMPACT_RATIO.show(ratio.most)}"
            for group, ratio in under.items()
            if _evidence(ratio.high) == words
        ]
        more = f"; and {len(named) - 8:,} more" * (len(named) > 8)
        said += [f"Impact ratio under four fifths, {words}: {'; '.join(named[:8])}{more}."] * bool(named)
    if unsettled := [g.label for g, ratio in large.items() if _under(ratio.least) and g not in under]:
        names = listing(unsettled, 8)
        return [*said, f"No verdict, since the hidden could put it on either side of four fifths: {names}."]
    compared = sum(not math.isnan(ratio.most) for ratio in large.values())
    return said or ["No large group shown has an impact ratio under four fifths."] * (compared > 1)


def _under(ratio: float) -> bool:
    return round(ratio, 12) < LARGE_RATIO


def _evidence(high: float) -> str:
    return SURELY if high < LARGE_RATIO else SHORT_OF_PARITY if high < 1 else PERHAPS_CHANCE
