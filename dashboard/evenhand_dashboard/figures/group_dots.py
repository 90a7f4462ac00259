"""The dashboard's form of `group_intervals`: it fits any width, and each of its rows can be followed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.group_intervals import benchmarks, value_and_limits
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text, title_of
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure


@dataclass(frozen=True)
class _Pane:
    measure: Measure
    scale: rows.Scale
    benchmarks: Mapping[str, float]

    @classmethod
    def of(cls, table: GroupTable, measure: Measure, groups: Sequence[int]) -> Self:
        against = benchmarks(table, measure)
        values: list[float | None] = list(against.values())
        for group in groups:
            fields = table.rows[group].fields
            # With no ceiling, a small group's interval could squeeze all the others. It runs off.
            if fields["small"] and (measure.form is Form.RELATIVE or measure.never_negative):
                values.append(fields[measure.name])
            else:
                values += value_and_limits(fields, measure.name)
        finite = [value for value in values if value is not None and abs(value) != float("inf")]
        return cls(measure, rows.Scale(*padded_range(finite, 0.1)), against)

    def axis(self) -> Element:
        title: list[Any] = [tag("b", title_of(self.measure))]
        for name, value in self.benchmarks.items():
            title.append(tag("span", f"{name} {self.measure.show(value)}", classes="benchmark-key"))
        return rows.axis(title, self.scale, lambda value: tick_text(self.measure, value))

    def dot(self, swatch: Swatch, fields: Mapping[str, Any], members: int) -> Element:
        measure = self.measure
        value, low, high = value_and_limits(fields, measure.name)
        marks = [
            tag("i", classes="benchmark", style=self.scale.at(line)) for line in self.benchmarks.values()
        ]
        if value is None:
            return rows.pane(marks, tag("span", "undefined", classes="nothing"), data_measure=measure.name)
        if low is not None and high is not None:
            marks.append(tag("i", classes="interval mark", style=self.scale.between(low, high)))
        hollow = "hollow" if fields["small"] else ""
        marks.append(tag("i", classes=f"dot mark {hollow}", style=self.scale.at(value)))
        marks.append(tag("span", measure.show(value), classes="value", style=self.scale.at(value)))
        tip = [
            swatch.label,
            f"{measure.title}: {measure.show_with_limits(fields)}",
            f"Size: {members:,}",
        ]
        if members < fields["size"]:
            tip[-1] += f", in {fields['size']:,} rows"
        return rows.pane(marks, tip=tip, data_measure=measure.name)


def group_dots(table: GroupTable, measures: Sequence[Measure], palette: Palette) -> Element:
    """Returns a dot and an interval for each group that the palette shows, in a pane for each measure."""
    groups = palette.rows()
    panes = [_Pane.of(table, measure, groups) for measure in measures]
    members = table.cells.members
    drawn = []
    for group in groups:
        swatch = palette.swatches[group]
        dots = [pane.dot(swatch, table.rows[group].fields, int(members[group])) for pane in panes]
        drawn.append(rows.group_row(swatch, *dots))
    stage = None
    if table.outcomes.stage_words:
        stage = tag("p", table.outcomes.stage_words, classes="chart-heading")
    return rows.chart([pane.axis() for pane in panes], drawn, classes="dots", corner=stage)
