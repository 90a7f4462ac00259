"""The head of the funnel's table: every group's share that remains, as lines on one scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_warehouse.groups.stages import AtStage
from evenhand_warehouse.kinds.funnel.measures import SELECTION_RATE
from evenhand_warehouse.kinds.funnel.thinning import Course

PLAIN_TICKS = (0, 0.25, 0.5, 0.75, 1)
LEAST_PLAIN_SHARE = 0.04  # below it, the lines of a plain scale would lie on one another
ROOM_FOR_ZERO = 0.12  # of the height, under the last power of ten

DrawnCourse = tuple[Swatch, Course]


@dataclass(frozen=True)
class ShareScale:
    """Turns shares into heights from 0 to 1. With `tenths`, it goes down by so many powers of ten."""

    tenths: int = 0

    @classmethod
    def of(cls, courses: Sequence[Course]) -> Self:
        """Goes by powers of ten if the largest group ends with a tiny share."""
        largest = max(courses, key=lambda course: course.start.entered)
        shares = [step.after.share_remaining for course in courses for step in course.steps]
        least = min((share for share in shares if share), default=1)
        if largest.end.share_remaining >= LEAST_PLAIN_SHARE or least >= LEAST_PLAIN_SHARE:
            return cls()
        return cls(math.ceil(-math.log10(least)))

    @property
    def ticks(self) -> Sequence[float]:
        if not self.tenths:
            return PLAIN_TICKS
        return [0, *(10.0**-power for power in range(self.tenths + 1))]

    def height(self, share: float) -> float:
        if not self.tenths or not share:
            return share
        return 1 + (1 - ROOM_FOR_ZERO) * math.log10(share) / self.tenths


@dataclass(frozen=True)
class Lines:
    """A chart that is cut into a piece for each stage, so that it lines up with the stages' columns.

    Attributes:
        leading: The two groups whose lines are bold and have figures.
        others: The rest.
    """

    leading: Sequence[DrawnCourse]
    others: Sequence[DrawnCourse]
    scale: ShareScale

    @classmethod
    def of(cls, courses: Sequence[DrawnCourse], loss: AtStage | None) -> Self:
        """Leads with the two sides of a loss, or else with the two largest groups."""
        leading = sorted(courses, key=lambda drawn: -drawn[1].start.entered)[:2]
        if loss:
            by_group = {course.group: (swatch, course) for swatch, course in courses}
            leading = [by_group[group] for group in (loss.row.group, loss.row.compared_with) if group]
        sides = [course.group for _, course in leading]
        others = [(swatch, course) for swatch, course in courses if course.group not in sides]
        return cls(leading, others, ShareScale.of([course for _, course in courses]))

    def axis(self) -> Element:
        title = [tag("b", "Share that remains, of all that entered")]
        if self.scale.tenths:
            title.append(tag("p", "Each mark is a tenth of the one above."))
        ticks = [
            tag("span", rows.as_percentage(tick), style={"bottom": per_cent(self.scale.height(tick))})
            for tick in self.scale.ticks
        ]
        return tag("div", tag("div", title), tag("div", ticks, aria_hidden="true"), classes="thinning-axis")

    def piece(self, number: int) -> Element:
        """Returns the lines through the stage of that number. The rows below have the same figures."""
        lines = [self._line(tick, tick, classes="level") for tick in self.scale.ticks]
        for courses, classes in ((self.others, "course"), (self.leading, "course bold")):
            for swatch, course in courses:
                before = course.steps[number].before.share_remaining
                after = course.steps[number].after.share_remaining
                lines.append(self._line(before, after, classes=classes, swatch=swatch))
        ends = []
        for swatch, course in self.leading:
            share = SELECTION_RATE.show(course.steps[number].after.share_remaining)
            ends.append(tag("p", rows.badge(swatch), tag("b", share)))
        return tag("div", tag("svg", lines), ends, classes="thinning", aria_hidden="true")

    def key(self) -> Element:
        entries = [rows.group_entry(swatch) for swatch, _ in self.leading]
        return tag("div", tag("small", "The bold lines"), entries, classes="thinning-key")

    def _line(self, left: float, right: float, *, classes: str, swatch: Swatch | None = None) -> Element:
        return tag(
            "line",
            classes=classes,
            style=swatch.style if swatch else None,
            x1="0",
            y1=per_cent(1 - self.scale.height(left)),
            x2="100%",
            y2=per_cent(1 - self.scale.height(right)),
            data_group=swatch.key if swatch else None,
        )
