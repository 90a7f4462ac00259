"""How strong the evidence of a gap is, and the words that follow from it."""

from enum import IntEnum

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.wording import p_is

NEGLIGIBLE_RATIO = 0.95
LARGE_RATIO = 0.8


class Strength(IntEnum):
    HEADLINE = 0
    SMALL = 1  # more than chance, but within a twentieth of parity
    UNCLEAR = 2  # a large gap that chance could have made


def verdict(outcomes: Outcomes, strength: Strength, p_adjusted: float) -> str:
    return {
        Strength.HEADLINE: f"{outcomes.chance} ({p_is(p_adjusted)}).",
        Strength.SMALL: f"The gap is detectable but small ({p_is(p_adjusted)}).",
        Strength.UNCLEAR: "There are too few people to tell that from chance.",
    }[strength]


def other_side(cells: Cells, reference: int | None, *, whole: bool) -> str:
    if reference is not None:
        return f"those with {cells.group(reference).description}"
    return "the rest" if whole else "the rest, small groups and missing values aside"
