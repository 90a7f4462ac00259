"""The answer to `items`."""

from typing import Any

from evenhand._results.printing import Printout, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.kinds.recommendation import items
from evenhand_warehouse.kinds.recommendation.item_table import format_items
from evenhand_warehouse.kinds.recommendation.measures import OF_ITEMS
from evenhand_warehouse.question import Question


class Items(FormattedRows):
    """A row for each group of items: its exposure, and its shares of the catalogue and of demand.

    `Audit.items` returns it.

    Attributes:
        summary: The figures of the whole catalogue, such as its coverage, by name.
        warnings: What to know before relying on the figures.
    """

    def __init__(self, outcomes: Outcomes, facet: str, rules: Question) -> None:
        self._outcomes = outcomes
        self._groups = items.item_groups(outcomes, facet, rules=rules)
        records = [flatten(self._group_of(row), _figures_of(row)) for row in self._groups.rows]
        super().__init__(from_records(records), outcomes.warnings)
        self.summary: dict[str, Any] = dict(items.summarise(outcomes.run, outcomes.model, outcomes.condition))

    def plot(self) -> Any:
        """Returns a Plotly figure of each group's exposure beside its shares of demand and the catalogue."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.kinds.recommendation.figures.item_shares import item_shares

        return titled(item_shares(self._groups), self._outcomes.heading)

    def _group_of(self, row: dict[str, Any]) -> dict[str, str | None]:
        return {self._groups.facet: row["value"]}

    def _json(self) -> Any:
        return {
            "model": self._outcomes.model.label,
            "groups": [{"group": self._group_of(row), **_figures_of(row)} for row in self._groups.rows],
            "summary": self.summary,
            "warnings": self.warnings,
        }

    def _format(self) -> Printout:
        table = format_items(self._groups)
        measures = [measure for measure in OF_ITEMS if self._outcomes.worth_showing(measure)]
        summary = [f"{measure.name}: {measure.show(self.summary[measure.name])}" for measure in measures]
        below = paragraphs(notes_of(table), summary)
        return Printout(above=[self._outcomes.heading, ""], table=table, below=below)


def _figures_of(row: dict[str, Any]) -> dict[str, Any]:
    return {name: figure for name, figure in row.items() if name != "value"}
