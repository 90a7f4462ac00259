"""The four-fifths rule of thumb, which a reader of impact ratios will ask about."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable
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


def large_groups(table: GroupTable, everyone: Cells) -> dict[Group, dict[str, Any]]:
    """Those that are large with any hidden members counted."""
    eligible = everyone.eligible(table.outcomes.question.min_size)
    large = {everyone.group(n) for n, is_large in enumerate(eligible) if is_large}
    return {row.group: row.fields for row in table.rows if row.group in large}


def under_four_fifths(large: Mapping[Group, Mapping[str, Any]], unsettled: Sequence[Group] = ()) -> list[str]:
    """A sentence for each strength of evidence. The `unsettled` get no verdict."""
    ratios = {g: f for g, f in large.items() if f.get(IMPACT_RATIO.name) is not None and g not in unsettled}
    under = {g: f for g, f in ratios.items() if round(f[IMPACT_RATIO.name], 12) < LARGE_RATIO}
    said = []
    for words in EVIDENCE:
        named = [
            f"{group.label}, {IMPACT_RATIO.show(fields[IMPACT_RATIO.name])}"
            for group, fields in under.items()
            if _evidence(fields["impact_ratio_high"] or 1) == words
        ]
        more = f"; and {len(named) - 8:,} more" * (len(named) > 8)
        said += [f"Impact ratio under four fifths, {words}: {'; '.join(named[:8])}{more}."] * bool(named)
    if unsettled:
        names = listing([group.label for group in unsettled], 8)
        return [*said, f"No verdict, since the hidden could put it on either side of four fifths: {names}."]
    return said or ["No large group shown has an impact ratio under four fifths."] * (len(ratios) > 1)


def _evidence(high: float) -> str:
    return SURELY if high < LARGE_RATIO else SHORT_OF_PARITY if high < 1 else PERHAPS_CHANCE
