"""How the pay report names its groups and amounts, and prints its numbers."""

from decimal import ROUND_DOWN, Decimal

from evenhand_warehouse.measures.declaration import UNDEFINED, Measure
from evenhand_warehouse.pay.figures import BASIC, PAY, PayFigures
from evenhand_warehouse.pay.gaps import MARK, rounded
from evenhand_warehouse.pay.sexes import Standing
from evenhand_warehouse.wording import counted

BANDS = ("Lower", "Lower middle", "Upper middle", "Upper")


def name_of(figures: PayFigures, row: int) -> str:
    """Returns a group's name in a table."""
    sides = figures.sides
    if sides.standing is Standing.STATUTORY and row in (sides.women, sides.reference):
        return "Women" if row == sides.women else "Men"
    return figures.cells.group(row).label


def those(figures: PayFigures, row: int) -> str:
    """Returns a group within a sentence: "women", or "people with ethnicity “Asian”"."""
    sides = figures.sides
    if sides.standing is Standing.STATUTORY and row in (sides.women, sides.reference):
        return name_of(figures, row).lower()
    return f"people with {figures.cells.group(row).description}"


def so_many_people(count: int) -> str:
    return counted(count, "person", "people")


def amount_words(figures: PayFigures, measure: Measure) -> str:
    """Returns what an amount is called within a sentence, such as "basic pay per hour"."""
    workers = figures.workers
    if measure not in (PAY, BASIC):
        return measure.words
    words = "pay"
    if workers.variable:
        words = "total pay" if measure is PAY and workers.pay_has_variable else "basic pay"
    return f"{words} {workers.payroll.scaled or ''}".strip()


def in_per_cent(share: float | None) -> str:
    """Returns a share to one decimal."""
    if share is None:
        return UNDEFINED
    return _signed(rounded(share))


def beside_the_mark(share: float) -> str:
    """Like `in_per_cent`, but a gap that is under 5% is never rounded up to it."""
    if is_just_under_the_mark(share):
        return _signed(rounded(share, "0.01", ROUND_DOWN))
    return in_per_cent(share)


def is_just_under_the_mark(share: float) -> bool:
    return abs(share) < MARK and in_per_cent(abs(share)) == in_per_cent(MARK)


def as_money(amount: float | None) -> str:
    """Returns an amount with no currency, which the file does not give."""
    if amount is None:
        return UNDEFINED
    return f"{amount:,.2f}".replace("-", "−")


def _signed(per_cent: Decimal) -> str:
    sign = "−" if per_cent < 0 else ""
    return f"{sign}{abs(per_cent):,}%"
