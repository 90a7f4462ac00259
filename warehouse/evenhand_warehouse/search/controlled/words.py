"""What a search after controls rests on, and its gaps in words."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.sentences import lower_or_higher
from evenhand_warehouse.search.controlled.fitted import Fitted
from evenhand_warehouse.search.controlled.gaps import Gaps
from evenhand_warehouse.wording import percent

CAUTION = (
    "A gap that is left does not show its cause. It can come from something that the controls miss, or from a"
    " control that needs its square or its categories. A control that bias has shaped can also hide a gap."
)


@dataclass(frozen=True)
class AfterControls:
    """What a reader must know of a search's controls. It holds no rows.

    Attributes:
        gaps: How its gaps are given.
        names: The controls, as they were written.
        rows: How many the fit rests on.
        left_out: How many others count toward the measure, by the reason why they are not among those.
        r_squared: The share of the outcome's variance that the controls account for.
        basis: All that in a sentence.
        warnings: Who is left out, and any doubts of the controls.
    """

    gaps: Gaps
    names: tuple[str, ...]
    rows: int
    left_out: dict[str, int]
    r_squared: float
    basis: str
    warnings: list[str]

    @classmethod
    def of(cls, outcomes: Outcomes, fitted: Fitted, gaps: Gaps) -> Self:
        residuals = fitted.totals.residuals
        sample = residuals.sample
        names = outcomes.question.controls
        left_out = {each.reason: int(each.by_group.sum()) for each in sample.omitted}
        what = "the logs" if sample.log else "the outcomes"
        basis = (
            f"The search is of what is left after these controls: {', '.join(names)}. They account for"
            f" {percent(residuals.r_squared)} of the variance in {what} of"
            f" {outcomes.rows_in_words(sample.rows)}."
        )
        times_held = Counter(control.name for control in sample.controls)
        if binned := [name for name, times in times_held.items() if times > 1]:
            basis += f" The bins that are searched are held constant too, for {listing(binned)}."
        warnings = [
            f"The search leaves out {outcomes.rows_in_words(count)}, from its unadjusted figures too, because"
            f" {reason}."
            for reason, count in left_out.items()
        ]
        return cls(
            gaps=gaps,
            names=names,
            rows=sample.rows,
            left_out=left_out,
            r_squared=residuals.r_squared,
            basis=basis,
            warnings=[*warnings, *fitted.doubts],
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "names": list(self.names),
            "log": self.gaps.log,
            "size": self.rows,
            "left_out": [{"reason": reason, "size": size} for reason, size in self.left_out.items()],
            "r_squared": self.r_squared,
        }

    def gap_in(self, fields: Mapping[str, Any]) -> float:
        return float(fields[self.gaps.measure.name])

    def sentence(self, fields: Mapping[str, Any]) -> str:
        """Says what is left of a gap whose unadjusted figures have just been given."""
        figure = self.gaps.measure.show_with_limits(fields)
        if not self.gaps.log:
            return f"After controls, the difference is {figure}."
        return f"After controls, the group is {lower_or_higher(self.gap_in(fields))}: a ratio of {figure}."
