"""The answer to `groups`."""

from typing import Any

import pyarrow as pa

from evenhand._api.rows import Rows
from evenhand_warehouse.errors import choose
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.wording import probability


class Groups(Rows):
    """One row for each group, with the audit's `summary`, `findings` and `warnings`."""

    def __init__(self, table: GroupTable) -> None:
        super().__init__(_typed(table), table.warnings)
        self._groups = table
        self.model: str = table.outcomes.model.label
        self.summary: dict[str, Any] = table.outcomes.summarise(table.cells)
        self.findings: list[str] = findings.find(table).sentences()

    def plot(self, measure: str | None = None) -> Any:
        """A Plotly figure of each group's value and interval, by default on the measure tested."""
        from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette

        table = self._groups
        drawable = {
            m.name: m
            for m in table.shown_measures + list(table.outcomes.measures)
            if f"{m.name}_low" in table.rows[0].fields
        }
        shown = (
            drawable[choose(measure, drawable, what="measure with an interval", place="plot")]
            if measure
            else table.tested
        )
        return titled(group_intervals(table, [shown], Palette.of(table)), table.outcomes.heading, KEY)

    def _json(self) -> Any:
        rows = [
            {"group": row.group.as_dict(), **row.fields, "undefined": row.undefined}
            for row in self._groups.rows
        ]
        rest = {"summary": self.summary, "findings": self.findings, "warnings": self.warnings}
        return {"model": self._groups.outcomes.model.label, "groups": rows, **rest}

    def _above(self) -> list[str]:
        return [self._groups.outcomes.heading, ""]

    def _below(self) -> list[str]:
        table = self._groups
        shown = [measure.name for measure in table.shown_measures] + ["p_value"]
        reasons = {name: why for row in table.rows for name, why in row.undefined.items() if name in shown}
        return [
            "",
            table.comparisons,
            *(f"– under {name} is undefined: {why}." for name, why in reasons.items()),
            "",
            *(
                f"{m.name}: {_figure(m, self.summary)}"
                for m in table.outcomes.summary_measures
                if table.outcomes.worth_showing(m)
            ),
            "",
            *self.findings,
        ]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        measures = self._groups.shown_measures
        tests = ["p_value", "p_adjusted"] + ["within_p_adjusted"] * bool(self._groups.stratified)
        header = [
            *self._groups.cells.attributes,
            "size",
            *(m.name for m in measures),
            *tests,
        ]
        rows = [
            [
                *(value or MISSING for value in row.group.values),
                f"{row.fields['size']:,}{' small' if row.fields['small'] else ''}",
                *(self._with_interval(row, measure) for measure in measures),
                *("–" if (p := row.fields[name]) is None else probability(p) for name in tests),
            ]
            for row in self._groups.rows[:most]
        ]
        return header, rows

    def _with_interval(self, row: GroupRow, measure: Measure) -> str:
        in_full = measure == self._groups.tested or measure.form is Form.RATIO
        return measure.show_with_limits(row.fields) if in_full else measure.show(row.fields[measure.name])


def _typed(table: GroupTable) -> pa.Table:
    """A column of nothing but undefined values still has its type."""
    rows = table.flat_rows()
    attributes = len(table.cells.attributes)
    columns = {name: pa.array([row[name] for row in rows]) for name in rows[0]}
    return pa.table(
        {
            name: values.cast("string" if place < attributes else "float64")
            if values.type == pa.null()
            else values
            for place, (name, values) in enumerate(columns.items())
        }
    )


def _figure(measure: Measure, summary: dict[str, Any]) -> str:
    value = summary[measure.name]
    if isinstance(value, dict):
        return ", ".join(f"{name} {measure.show(part)}" for name, part in value.items())
    return "undefined" if value is None else measure.show_with_limits(summary)
