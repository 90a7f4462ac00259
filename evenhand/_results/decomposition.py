"""The answer to `explain`, for amounts and decisions."""

from dataclasses import replace
from typing import Any

from evenhand._results.printing import Printout, notes_of
from evenhand._results.rows import FormattedRows, Rows, from_records
from evenhand_warehouse import exporting
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.after_controls import CAUTION
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupTable, flatten
from evenhand_warehouse.messages import option, worded
from evenhand_warehouse.tables import shortfalls as tables
from evenhand_warehouse.tables.decomposition import format_decomposition, records_of
from evenhand_warehouse.tables.table import Table
from evenhand_warehouse.why import decomposition_words
from evenhand_warehouse.why.conclusion import Conclusion
from evenhand_warehouse.why.cost import Closing, cost_of_closing, has_a_cost
from evenhand_warehouse.why.decomposition import CannotSplitError, Split, decompose, sample_for
from evenhand_warehouse.why.gap import Gap, why_no_gap
from evenhand_warehouse.why.shortfalls import MAX_LISTED, Shortfalls, shortfalls
from evenhand_warehouse.why.stages import followed_by_stages

MAX_GROUPS_PRINTED = 12
NOT_AN_AMOUNT = "It is only for a gap in a mean amount."


class Decomposition(FormattedRows):
    """A row for each group: its gap from the reference, each control's part of that, and what is left.

    `Audit.explain` returns it for amounts and decisions. The worst-off group comes first.

    Attributes:
        conclusion: Sentences on what accounts for the gap of that group.
        summary: The model, the measure, the controls, and whether the figures are of natural logs.
        tables: "parts", with a row for each figure of each group. For amounts also "cost", with a row for
            each group, and "individuals", who are furthest from what the controls predict.
        absent: Why any of those tables is not there, by its name.
        warnings: What to know before relying on the figures.
    """

    def __init__(self, table: GroupTable, *, all_individuals: bool = False) -> None:
        outcomes = table.outcomes
        self._heading = outcomes.heading
        self._all_individuals = all_individuals
        sample = sample_for(table)
        self._splits = []
        refusals = []
        for gap in Gap.each_of(table):
            try:
                self._splits.append(decompose(gap, sample))
            except CannotSplitError as error:
                refusals.append(error)
        if not self._splits:
            raise refusals[0] if refusals else _no_gap(table)

        rows = []
        parts = []
        for split in self._splits:
            group = split.gap.group.as_dict()
            rows.append(flatten(group, split.fields() | {COMPARED_WITH: written(split.gap.reference)}))
            parts += [flatten(group, record) for record in records_of(split)]
        warnings = [*table.warnings, *dict.fromkeys(map(str, refusals))]
        super().__init__(from_records(rows), warnings)

        self._conclusions = [_concluded(split, is_first=split is self._splits[0]) for split in self._splits]
        self.conclusion: list[str] = _sentences(self._conclusions[0])
        self.summary: dict[str, Any] = {
            "model": outcomes.model.label,
            "measure": table.compared.measure.name,
            "controls": [control.name for control in sample.controls],
            "log": sample.log,
        }
        self.tables: dict[str, Rows] = {"parts": Rows(from_records(parts))}
        self._closing: Closing | None = None
        self._shortfalls: Shortfalls | None = None
        if has_a_cost(outcomes):
            self._closing = cost_of_closing(table, sample)
            self._shortfalls = shortfalls(table, sample, None if all_individuals else MAX_LISTED)
        if self._closing:
            self.tables["cost"] = Rows(from_records(self._closing.records()), self._closing.notes())
        if listed := self._shortfalls:
            self.tables["individuals"] = Rows(listed.rows, tables.notes_on(listed, shown=len(listed.rows)))
        why = "No group has a gap after controls." if has_a_cost(outcomes) else NOT_AN_AMOUNT
        self.absent: dict[str, str] = {
            name: why for name in ("cost", "individuals") if name not in self.tables
        }

    def to_csv(self) -> str:
        """Returns CSV with columns such as `parts.age`, or the individuals if all were asked for."""
        if self._all_individuals and "individuals" in self.tables:
            return self.tables["individuals"].to_csv()
        rows = [_flat(row) for row in self]
        return exporting.to_csv(list(rows[0]), rows)

    def plot(self, group: str | None = None) -> Any:
        """Returns a Plotly waterfall, from the whole gap through each control to what is left.

        Args:
            group: The one to draw, such as "sex=F". By default it is the first.
        """
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.waterfall import KEY, waterfall

        split = self._splits[0]
        if group is not None:
            splits = {written(each.gap.group): each for each in self._splits}
            split = splits[choose(group, splits, what="group", place="plot")]
        return titled(waterfall(split), f"{_sides(split)}. {self._heading}", KEY)

    def _asides(self, form: str) -> list[str]:
        asides = super()._asides(form)
        if form == "csv" and self._all_individuals and "individuals" in self.tables:
            asides += self.tables["individuals"]._asides(form)
        return asides

    def _json(self) -> Any:
        groups = [
            {
                "group": split.gap.group.as_dict(),
                **split.fields(),
                COMPARED_WITH: split.gap.reference.as_dict(),
                "conclusion": _sentences(concluded),
            }
            for split, concluded in zip(self._splits, self._conclusions, strict=True)
        ]
        whole = self.summary | {"groups": groups, "conclusion": self.conclusion}
        remarks = [note for split in self._splits for note in decomposition_words.how_to_read(split)]
        whole["cost"] = None
        if closing := self._closing:
            costs = [{"group": each.group.as_dict(), **each.fields()} for each in closing.groups]
            whole["cost"] = closing.total.fields("total") | {"groups": costs}
            remarks += [*closing.sentences(), *closing.notes()]
        whole["individuals"] = None
        if "individuals" in self.tables:
            whole["individuals"] = list(self.tables["individuals"])
            remarks += self.tables["individuals"].warnings
        words = {"remarks": [worded(remark) for remark in dict.fromkeys(remarks)], "warnings": self.warnings}
        return whole | words

    def _rows_left_out(self, max_rows: int | None) -> list[str]:
        """What is printed is a table for each group, and `_format` counts the groups that it leaves out."""
        return []

    def _format(self) -> Printout:
        first, *others = map(_of_one_group, self._splits[:MAX_GROUPS_PRINTED], self._conclusions)
        last = ["", *decomposition_words.of_any_group(self._splits[0]), CAUTION]
        if more := self._splits[MAX_GROUPS_PRINTED:]:
            last.insert(1, f"JSON and CSV have {len(more):,} more groups.")
        printouts = [replace(first, above=[self._heading, *first.above]), *others]
        printouts[-1] = replace(printouts[-1], below=[*printouts[-1].below, *last])
        return replace(printouts[0], further=[*printouts[1:], *self._of_amounts()])

    def _of_amounts(self) -> list[Printout]:
        further = []
        if closing := self._closing:
            table = tables.format_cost(closing)
            above = ["", f"{tables.COST_TITLE}:", *closing.sentences(), ""]
            if closing.is_needed:
                further.append(Printout(above, table, ["", *notes_of(table)]))
            else:
                further.append(Printout(above[:-1], Table([]), []))
        if listed := self._shortfalls:
            table = tables.format_shortfalls(listed)
            below = ["", *notes_of(table)]
            if listed.count > len(listed.rows):
                below.append(f"{option('individuals')} lists them all.")
            if listed.count:
                further.append(Printout(["", f"{tables.PEOPLE_TITLE}:", ""], table, below))
        return further


def _no_gap(table: GroupTable) -> EvenhandError:
    return EvenhandError(
        f"{why_no_gap(table)} Choose other groups with {option('by')}, or lower {option('min_size')}."
    )


def _concluded(split: Split, *, is_first: bool) -> Conclusion:
    """The gaps at any stages are those of every group, so they are told once."""
    concluded = decomposition_words.conclude(split)
    return followed_by_stages(concluded, split.gap.table) if is_first else concluded


def _sentences(concluded: Conclusion) -> list[str]:
    return [worded(sentence) for sentence in concluded.sentences()]


def _sides(split: Split) -> str:
    return f"{split.gap.group.label} against {split.gap.reference.label}"


def _of_one_group(split: Split, concluded: Conclusion) -> Printout:
    above = ["", f"{_sides(split)}:", *replace(concluded, caution="").sentences(), ""]
    return Printout(above, format_decomposition(split), decomposition_words.of_its_own(split))


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{control}": figure for control, figure in value.items()}
        elif isinstance(value, list):
            flat[name] = ", ".join(value)
        else:
            flat[name] = value
    return flat
