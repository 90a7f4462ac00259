"""The funnel as a table: a row for each group, whose band thins across a column for each stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.kinds.funnel.lines import DrawnCourse, Lines
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.stages import AtStage
from evenhand_warehouse.groups.table import GroupRow
from evenhand_warehouse.kinds.funnel.measures import SELECTED, SELECTION_RATE
from evenhand_warehouse.kinds.funnel.thinning import Course, Standing, Step, Thinning
from evenhand_warehouse.measures.comparison import ADJUSTED_RATIO, DIFFERENCE, P_VALUE, RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.tables.table import estimate_cell
from evenhand_warehouse.wording import about, p_is

WHOLE = "All stages"
LONGEST_CALLOUT = 50
NO_STAGE = ""  # what the marks of the whole have for a stage, so that a click on one lets any stage go


@dataclass(frozen=True)
class FunnelChart:
    """Draws a funnel. assets/kinds/funnel.js acts on its clicks.

    Attributes:
        leading: The loss that stands out, if any stage loses a group by more than chance.
        verb: What those who got past a stage did.
        selected: The stage in view.
    """

    thinning: Thinning
    leading: AtStage | None
    verb: str
    selected: str | None

    @property
    def _stages(self) -> Sequence[str]:
        return self.thinning.whole.outcomes.stage_names

    @property
    def _has_a_whole(self) -> bool:
        return len(self._stages) > 1

    def draw(self, courses: Sequence[DrawnCourse]) -> Element:
        headings = [self._heading(number, stage) for number, stage in enumerate(self._stages)]
        if self._has_a_whole:
            button = _stage_button(WHOLE, "Bottom line", is_pressed=self.selected is None)
            headings.append(tag("th", button, scope="col", classes="whole", data_stage=NO_STAGE))
        are_steps = bool(self.thinning.whole.outcomes.came_from)
        corner = tag("th", "Click a stage to select it.", tag("b", " Scroll sideways for more."), scope="col")
        return tag(
            "table",
            tag("thead", tag("tr", corner, headings), classes="steps" if are_steps else ""),
            tag("tbody", self._lines(courses), [self._row(swatch, course) for swatch, course in courses]),
            classes="funnel",
            style={"--columns": len(headings)},
        )

    def _heading(self, number: int, stage: str) -> Element:
        place = f"Stage {number + 1}"
        if came_from := self.thinning.whole.outcomes.came_from.get(stage):
            place = f"From {shortened(came_from, LONGEST_CELL)} to"
        if stage not in self.thinning.tables:
            return tag("th", tag("div", _names(stage, place), classes="stage"), scope="col")
        return tag(
            "th",
            _stage_button(stage, place, is_pressed=stage == self.selected),
            scope="col",
            classes=self._column_classes(stage),
            data_stage=stage,
            data_leads=self.leading is not None and self.leading.stage == stage,
        )

    def _lines(self, courses: Sequence[DrawnCourse]) -> Element:
        lines = Lines.of(courses, self.leading)
        cells = []
        for number, stage in enumerate(self._stages):
            content = [lines.piece(number)]
            classes = self._column_classes(stage)
            if self.leading and self.leading.stage == stage:
                content.append(_callout(self.leading))
                classes += " leading-loss"
            can_be_selected = stage if stage in self.thinning.tables else None
            cells.append(tag("td", content, classes=classes, data_stage=can_be_selected))
        if self._has_a_whole:
            cells.append(tag("td", lines.key(), classes="whole"))
        return tag("tr", tag("th", lines.axis(), scope="row"), cells, classes="all-groups")

    def _column_classes(self, stage: str) -> str:
        return "selected" if stage == self.selected else ""

    def _row(self, swatch: Swatch, course: Course) -> Element:
        name = [rows.group_entry(swatch), tag("small", f"{course.start.entered:,} entered")]
        if course.start.undecided:
            name.append(tag("small", f"{course.start.undecided:,} left out, stage unknown"))
        cells = [self._cell(swatch, course, step) for step in course.steps]
        if self._has_a_whole:
            cells.append(_cell_of_the_whole(swatch, course))
        return tag("tr", tag("th", name, scope="row", data_group=swatch.key), cells, style=swatch.style)

    def _cell(self, swatch: Swatch, course: Course, step: Step) -> Element:
        classes = self._column_classes(step.stage)
        band = _band(step.before, step.after)
        if step.decided is None:
            nobody = tag(
                "div", tag("p", tag("small", "None decided")), _left_out(step.undecided), classes="lines"
            )
            return tag("td", band, nobody, classes=classes)
        row = step.decided.row
        lines = _figures(row, self.verb, undecided=step.undecided)
        if step.decided is course.worst:
            assert course.worst
            lines.append(tag("p", "▼ Loses most here", classes="verdict"))
            if course.worst.more_if_even is not None:
                if_even = tag("small", f"If even: {about(course.worst.more_if_even)} more selected")
                lines.append(tag("p", if_even))
            if course.worst is self.leading:
                classes += " leading-loss"
        else:
            lines.append(_verdict(row))
        after = step.after
        name = across_stages.label(step.stage, self.thinning.whole.outcomes.came_from)
        remaining = f"{after.remaining:,} remain of {after.entered:,} that entered"
        return tag(
            "td",
            band,
            tag("div", lines, classes="lines"),
            classes=classes,
            tip=[swatch.label, name, *_tip(row), remaining],
            data_stage=step.stage,
            data_of_group=swatch.key,
        )


def key() -> Element:
    return rows.legend_of(
        ("remaining", "Remain, of all that entered (0 to 100%)"),
        ("hatched undecided", "Left out: withdrawn or open, not rejected"),
        ("rejected", "Rejected"),
    )


def _callout(loss: AtStage) -> Element:
    ratio = RATIO.show(loss.row.fields[RATIO.name])
    name = shortened(loss.row.group.label, LONGEST_CALLOUT)
    return tag("p", f"▼ Loses most here: {name}, at a ratio of {ratio}", classes="verdict")


def _names(stage: str, place: str) -> list[Any]:
    name = shortened(stage, LONGEST_CELL)
    return [tag("small", place), " ", tag("b", name, title=name)]


def _stage_button(stage: str, place: str, *, is_pressed: bool) -> Element:
    pressed = "true" if is_pressed else "false"
    return tag("button", _names(stage, place), classes="stage", type="button", aria_pressed=pressed)


def _cell_of_the_whole(swatch: Swatch, course: Course) -> Element:
    undecided = course.end.undecided
    if course.whole is None:
        nobody = tag("div", tag("p", tag("small", "None decided")), _left_out(undecided), classes="lines")
        return tag("td", nobody, classes="whole")
    lines = [*_figures(course.whole, "selected", undecided=undecided), _verdict(course.whole)]
    return tag(
        "td",
        tag("div", lines, classes="lines"),
        classes="whole",
        tip=[swatch.label, WHOLE, *_tip(course.whole)],
        data_stage=NO_STAGE,
        data_of_group=swatch.key,
    )


def _band(before: Standing, after: Standing) -> Element:
    """Returns the share that remains, under the share that was left out, as they change across a stage."""
    undecided = None
    if after.undecided:
        not_rejected = _slope(before.share_not_rejected, after.share_not_rejected)
        undecided = tag("i", classes="mark sample hatched undecided", style=not_rejected)
    remaining = _slope(before.share_remaining, after.share_remaining)
    return tag(
        "div",
        undecided,
        tag("i", classes="mark sample remaining", style=remaining),
        tag("span", f"{SELECTION_RATE.show(after.share_remaining)} remain"),
        classes="band",
    )


def _slope(left: float, right: float) -> dict[str, str]:
    return {"clip-path": f"polygon(0 {_top(left)}, 100% {_top(right)}, 100% 100%, 0 100%)"}


def _top(share: float) -> str:
    """Returns the top of a band. One that has anyone in it is never too thin to be seen."""
    if share <= 0:
        return "100%"
    return f"min({per_cent(1 - share)}, 100% - 1px)"


def _figures(row: GroupRow, verb: str, *, undecided: int) -> list[Any]:
    """Returns the lines of a cell: the rate, its counts, and the comparison."""
    fields = row.fields
    counts = tag("small", f"{fields[SELECTED.name]:,} of {fields['size']:,}")
    lines = [_estimate(row, SELECTION_RATE, after=f" {verb}"), tag("p", counts, " ", _left_out(undecided))]
    if row.is_reference:
        return [*lines, tag("p", "Reference", classes="reference")]
    if row.compared_with is None:
        return [*lines, tag("p", tag("small", "Too few to compare" if fields["small"] else "Not compared"))]
    lines.append(_estimate(row, RATIO, before="Ratio "))
    if fields.get(ADJUSTED_RATIO.name) is not None:
        words = "After controls " if "adjusted_size" in fields else "Like with like "  # only controls have it
        lines.append(_estimate(row, ADJUSTED_RATIO, before=words))
    return lines


def _estimate(row: GroupRow, measure: Measure, *, before: str = "", after: str = "") -> Element:
    cell = estimate_cell(measure, row.fields)
    value = tag("span", before, tag("b", cell.text), after)
    return tag("p", value, " ", tag("small", cell.short_interval), data_measure=measure.name)


def _left_out(undecided: int) -> Element | None:
    if not undecided:
        return None
    return tag("small", tag("i", classes="sample undecided"), f"{undecided:,} left out", classes="left-out")


def _verdict(row: GroupRow) -> Element | None:
    if not row.fields["significant"]:
        return None
    if row.fields[DIFFERENCE] < 0:
        return tag("p", "▼ Lower, beyond chance", classes="verdict")
    return tag("p", "▲ Higher, beyond chance", classes="verdict")


def _tip(row: GroupRow) -> list[str]:
    lines = [f"{SELECTION_RATE.title}: {SELECTION_RATE.show_with_limits(row.fields)}"]
    if row.compared_with and not row.is_reference:
        lines.append(f"Ratio to {row.compared_with.label}: {RATIO.show_with_limits(row.fields)}")
        if row.fields[P_VALUE.name] is not None:
            lines.append(p_is(row.fields[P_VALUE.name]))
    return lines
