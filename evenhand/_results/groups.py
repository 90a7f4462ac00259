"""The answer to `groups`."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from evenhand._results.printing import Printout, notes_of
from evenhand._results.rows import FormattedRows
from evenhand._results.strata import StratumRows
from evenhand_warehouse.errors import choose
from evenhand_warehouse.groups import columns, findings
from evenhand_warehouse.groups.close_calls import close_calls
from evenhand_warehouse.groups.each_stratum import EachStratum
from evenhand_warehouse.groups.stages import groups_at_stages, stage_tables, warnings_with_stages
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupRow, GroupTable
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option, worded
from evenhand_warehouse.tables import adverse_impact, stage_tests, strata
from evenhand_warehouse.tables.groups import format_groups
from evenhand_warehouse.tables.side_tables import format_side_tables
from evenhand_warehouse.tables.stages import format_stages
from evenhand_warehouse.tables.summary import summary_figures, summary_lines
from evenhand_warehouse.tables.table import Table

MAX_STRATA_PRINTED = 5


class Groups(FormattedRows):
    """A row for each group: its size, its measures with their intervals, and its gap from the reference.

    `Audit.groups` returns it.

    Attributes:
        model: The label of the model that was measured.
        summary: The figures that belong to no one group, by name.
        findings: What the evidence supports saying, the weightiest first.
        warnings: What to know before relying on the figures.
        stages: For the whole of several stages, a dictionary for each group at each stage.
        strata: With `within`, a row for each group in each stratum, worst first. Otherwise None.
        controls: With `controls`, what the figures after them rest on, and how well they fit. Otherwise None.
        close_calls: The verdicts that one person would turn, each a dictionary with its `sentence`.
    """

    def __init__(self, table: GroupTable, *, all_strata: bool = False) -> None:
        self._groups = table
        self._strata = EachStratum.of(table)
        self._all_strata = all_strata
        super().__init__(_as_arrow(table), warnings_with_stages(table))
        self.model: str = table.outcomes.model.label
        self.summary: dict[str, Any] = table.summary()
        self.findings: list[str] = [worded(finding.sentence) for finding in findings.find(table)]
        self._at_stages = groups_at_stages(stage_tables(table.outcomes))
        self.stages: list[dict[str, Any]] = [each.as_dict() for each in self._at_stages]
        self.strata: StratumRows | None = StratumRows(self._strata) if self._strata else None
        self.controls: dict[str, Any] | None = table.controlled.as_dict() if table.controlled else None
        self.close_calls: list[dict[str, Any]] = [
            call.as_dict() for each in stage_tests.with_its_stages(table) for call in close_calls(each)
        ]

    def to_json(self) -> str:
        """Returns strict JSON, as the command prints it. An undefined figure is null."""
        text = super().to_json()
        if self.strata is None:
            return text
        # There may be 100,000 rows, which are written in a quicker way and then put in as the last key.
        all_but_the_end = text.removesuffix("\n}")
        return self.strata._json_between(f'{all_but_the_end},\n "strata": ', "\n}")

    def to_csv(self) -> str:
        """Returns the rows as CSV under a header, or the strata if those were asked for."""
        if self._all_strata and self.strata is not None:
            return self.strata.to_csv()
        return super().to_csv()

    def plot(self, measure: str | None = None) -> Any:
        """Returns a Plotly figure of each group's value and interval.

        Unless a measure is named, a question with controls gets each gap before and after them, and the whole
        of several stages gets each stage's ratios.

        Args:
            measure: The name of a column that has an interval. By default it is the measure tested.
        """
        from evenhand_dashboard.figures import controlled_gaps, stage_ratios
        from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette

        table = self._groups
        if measure is None and table.controlled and (gaps := controlled_gaps.controlled_gaps(table)):
            key = f"{controlled_gaps.KEY} The controls are {table.controlled.words}."
            return titled(gaps, table.outcomes.heading, key)
        if measure is None and (tables := stage_tables(table.outcomes)):
            ratios = stage_ratios.stage_ratios(table, tables, Palette.of(table))
            return titled(ratios, table.outcomes.heading, stage_ratios.KEY)
        drawn = [self._with_an_interval(measure) if measure else table.tested]
        if measure is None:  # a mean alone misleads where amounts are skewed
            drawn += [each for each in table.outcomes.charted_measures[1:] if each.form is Form.MEDIAN]
        return titled(group_intervals(table, drawn, Palette.of(table)), table.outcomes.heading, KEY)

    def _with_an_interval(self, name: str) -> Measure:
        table = self._groups
        measures = [*columns.shown(table), *table.outcomes.measures, WITHIN_RATIO]
        fields = table.rows[0].fields
        drawable = {measure.name: measure for measure in measures if f"{measure.name}_low" in fields}
        return drawable[choose(name, drawable, what="measure with an interval", place="plot")]

    def _asides(self, form: str) -> list[str]:
        basis = columns.about_the_controls(self._groups) if form == "csv" else []
        return [*basis, *super()._asides(form)]

    def _json(self) -> Any:
        whole = {
            "model": self.model,
            "groups": [_as_json(row) for row in self._groups.rows],
            "summary": self.summary,
            "findings": self.findings,
            "warnings": self.warnings,
        }
        if self._groups.adverse_impact:
            whole["close_calls"] = self.close_calls
        if self.controls:
            whole["controls"] = self.controls
        if self.stages:
            whole["stages"] = self.stages
        return whole

    def _format(self) -> Printout:
        outcomes = self._groups.outcomes
        table = format_groups(self._groups)
        summary = summary_lines(summary_figures(outcomes, self.summary))
        further = [_titled(title, side) for title, side in format_side_tables(self._groups).items()]
        conclusions = list(table.conclusions)
        if self._at_stages:
            stages = format_stages(self._at_stages)
            further.append(
                Printout(above=["", "Each stage:", ""], table=stages, below=["", *notes_of(stages)])
            )
            conclusions = [*stages.conclusions, *conclusions]
        return Printout(
            above=[outcomes.heading, ""],
            table=table,
            below=["", *notes_of(table), "", *summary],
            further=[*further, *self._of_the_tests()],
            closing=["", *self.findings, *conclusions],
        )

    def _of_the_tests(self) -> list[Printout]:
        """Returns the adverse-impact tests, and those of the strata."""
        further = []
        if tests := stage_tests.format_tests(self._groups):
            further.append(_titled(adverse_impact.TITLE, tests))
        if within := stage_tests.format_tests_within(self._groups):
            further.append(_titled(adverse_impact.WITHIN_TITLE, within))
        if self._strata is None:
            return further
        max_rows = None if self._all_strata else MAX_STRATA_PRINTED
        if worst := strata.format_strata(self._strata, max_rows):
            left_out = []
            if more := len(strata.rows_for_people(self._strata)) - len(worst.rows):
                left_out.append(f"… and {more:,} more. {option('strata')} lists them all.")
            further.append(_titled(strata.TITLE, worst, left_out))
        elif self._all_strata and self.strata is not None:
            further.append(_titled(strata.TITLE, self.strata._printout(None).table))
        return further


def _titled(title: str, table: Table, left_out: Sequence[str] = ()) -> Printout:
    below = [*left_out, "", *notes_of(table), *table.conclusions]
    return Printout(above=["", f"{title}:", ""], table=table, below=below)


def _as_json(row: GroupRow) -> dict[str, Any]:
    reference = row.compared_with.as_dict() if row.compared_with else None
    return {"group": row.group.as_dict(), **row.fields, COMPARED_WITH: reference, "undefined": row.undefined}


def _as_arrow(table: GroupTable) -> pa.Table:
    """Returns the rows, in which even a column of nothing but undefined values has its type."""
    rows = table.flat_rows()
    arrays = {}
    for position, name in enumerate(rows[0]):
        values = pa.array([row[name] for row in rows])
        if values.type == pa.null():
            is_text = position < len(table.cells.attributes) or name == COMPARED_WITH
            values = values.cast("string" if is_text else "float64")
        arrays[name] = values
    return pa.table(arrays)
