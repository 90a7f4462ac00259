"""The four-fifths rule of thumb, which a reader of impact ratios will ask about."""

from collections.abc import Mapping
from typing import Any

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.measures.ranking import IMPACT_RATIO

METHOD = (
    "United States agencies generally take an impact ratio under four fifths as evidence of adverse impact"
    " (29 CFR 1607.4(D)). It is a rule of thumb: a smaller gap can matter, and among few people a larger one"
    " can be chance."
)


def under_four_fifths(large: Mapping[Group, Mapping[str, Any]]) -> list[str]:
    """A sentence for the groups that are surely under it, and one for those that may be by chance."""
    ratios = {g: f for g, f in large.items() if f.get(IMPACT_RATIO.name) is not None}
    under = {g: f for g, f in ratios.items() if round(f[IMPACT_RATIO.name], 12) < LARGE_RATIO}
    said = []
    for sure, words in ((True, "with all of its interval"), (False, "though its interval reaches above")):
        named = [
            f"{group.label}, {IMPACT_RATIO.show(fields[IMPACT_RATIO.name])}"
            for group, fields in under.items()
            if ((fields["impact_ratio_high"] or 1) < LARGE_RATIO) == sure
        ]
        more = f"; and {len(named) - 8:,} more" * (len(named) > 8)
        said += [f"Impact ratio under four fifths, {words}: {'; '.join(named[:8])}{more}."] * bool(named)
    return said or ["No large group shown has an impact ratio under four fifths."] * (len(ratios) > 1)
