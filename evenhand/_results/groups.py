"""The answer to `groups`."""

from typing import Any

import pyarrow as pa

from evenhand._results.rows import Rows
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import where_ratios_differ
from evenhand_warehouse.errors import choose
from evenhand_warehouse.groups import columns, findings
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupRow, GroupTable
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Measure

# A table is read by people, and "adjusted" would mean two things in it.
SHORT_HEADINGS = {
    "comparison_p_adjusted": "p",
    "adjusted_ratio": "like_with_like_ratio",
    "adjusted_difference": "like_with_like_difference",
    "adjusted_ratio_p_value": "like_with_like_p",
}


class Groups(Rows):
    """One row for each group, with the audit's `summary`, `findings` and `warnings`."""

    def __init__(self, table: GroupTable) -> None:
        super().__init__(_typed(table), table.warnings)
        self._groups = table
        self.model: str = table.outcomes.model.label
        self.summary: dict[str, Any] = table.summary()
        self.findings: list[str] = [finding.sentence for finding in findings.find(table)]

    def plot(self, measure: str | None = None) -> Any:
        """A Plotly figure of each group's value and interval, by default on the measure tested."""
        from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette

        table = self._groups
        measures = [*columns.shown(table), *table.outcomes.measures, WITHIN_RATIO]
        drawable = {m.name: m for m in measures if f"{m.name}_low" in table.rows[0].fields}
        shown = (
            drawable[choose(measure, drawable, what="measure with an interval", place="plot")]
            if measure
            else table.tested
        )
        return titled(group_intervals(table, [shown], Palette.of(table)), table.outcomes.heading, KEY)

    def _json(self) -> Any:
        rows = [
            {
                "group": row.group.as_dict(),
                **row.fields,
                COMPARED_WITH: row.compared_with.as_dict() if row.compared_with else None,
                "undefined": row.undefined,
            }
            for row in self._groups.rows
        ]
        rest = {"summary": self.summary, "findings": self.findings, "warnings": self.warnings}
        return {"model": self._groups.outcomes.model.label, "groups": rows, **rest}

    def _above(self) -> list[str]:
        return [self._groups.outcomes.heading, ""]

    def _below(self) -> list[str]:
        table = self._groups
        summary = [
            f"{measure.name}: {_figure(measure, self.summary)}"
            for measure in table.outcomes.summary_measures
            if table.outcomes.worth_showing(measure)
        ]
        verdicts = four_fifths.verdicts(table, table.cells)
        notes = [columns.explanation(table), *where_ratios_differ(table), *self._about_dashes()]
        return ["", *notes, "", *summary, "", *self.findings, *verdicts]

    def _about_dashes(self) -> list[str]:
        """Why figures are undefined, with the columns that share a reason named together."""
        table, names_by_reason = self._groups, dict[str, list[str]]()
        comparing = columns.comparing(table)
        for column in columns.shown(table):
            rows = [row for row in table.rows if not (row.is_reference and column in comparing)]
            for reason in dict.fromkeys(row.undefined.get(column.name) for row in rows):
                if reason:
                    names_by_reason.setdefault(reason, []).append(_heading(column))
        return [
            f"A dash under {', '.join(names)} means that {why}." for why, names in names_by_reason.items()
        ]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        table = self._groups
        shown = columns.shown(table)
        header = [*table.cells.attributes, "size", *map(_heading, shown)]
        rows = [
            [
                *(value or MISSING for value in row.group.values),
                f"{row.fields['size']:,}{' small' if row.fields['small'] else ''}",
                *(self._cell(row, column) for column in shown),
            ]
            for row in table.rows[:most]
        ]
        return header, rows

    def _cell(self, row: GroupRow, column: Measure) -> str:
        """A terminal has room for the intervals of only what is tested and compared."""
        table = self._groups
        figure, limits = columns.cell(table, row, column)
        is_in_full = column == table.tested or column in columns.comparing(table)
        return f"{figure} ({limits})" if limits and is_in_full else figure


def _heading(column: Measure) -> str:
    return SHORT_HEADINGS.get(column.name, column.name)


def _typed(table: GroupTable) -> pa.Table:
    """A column of nothing but undefined values still has its type."""
    rows, typed = table.flat_rows(), {}
    for place, name in enumerate(rows[0]):
        values = pa.array([row[name] for row in rows])
        is_text = place < len(table.cells.attributes) or name == COMPARED_WITH
        typed[name] = values.cast("string" if is_text else "float64") if values.type == pa.null() else values
    return pa.table(typed)


def _figure(measure: Measure, summary: dict[str, Any]) -> str:
    value = summary[measure.name]
    if isinstance(value, dict):
        return ", ".join(f"{name} {measure.show(part)}" for name, part in value.items())
    return "undefined" if value is None else measure.show_with_limits(summary)
