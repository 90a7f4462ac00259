"""A pay gap, as the UK's and the EU's rules define it, and the mark of 5%."""

import math
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

MARK = 0.05  # Directive (EU) 2023/970, Article 10(1)(a)
DECIMALS = 12  # those beyond are noise from adding, which must not take a gap of just 5% under the mark


@dataclass(frozen=True)
class PayGap:
    """How far a group's figure is under the reference's, as a share of the reference's.

    Attributes:
        share: None if it is hidden or undefined.
        hidden: Whether it would tell too much of a few people.
        reaches_the_mark: Whether it is at least 5% either way. None if that is undefined, or hidden too.
    """

    share: float | None = None
    hidden: bool = False
    reaches_the_mark: bool | None = None

    @classmethod
    def between(cls, group: float, reference: float) -> Self:
        """Returns (reference − group) / reference, which is undefined unless the reference is above 0."""
        if math.isnan(group) or not reference > 0:
            return cls()
        share = round(float((reference - group) / reference), DECIMALS)
        return cls(share, reaches_the_mark=abs(share) >= MARK)

    def as_published(self) -> Self:
        """Returns it with no more decimals than the rules ask for."""
        if self.share is None:
            return self
        return replace(self, share=float(rounded(self.share) / 100))

    def as_its_mark_alone(self) -> Self:
        if self.share is None:
            return self
        return type(self)(hidden=True, reaches_the_mark=self.reaches_the_mark)


HIDDEN_GAP = PayGap(hidden=True)


def rounded(share: float, to: str = "0.1", rounding: str = ROUND_HALF_UP) -> Decimal:
    """Returns a share in per cent. Unless told otherwise, a half goes away from 0, as in a spreadsheet."""
    return (100 * Decimal(f"{share:.{DECIMALS}f}")).quantize(Decimal(to), rounding)
