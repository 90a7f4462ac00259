"""The answer to `items`."""

from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.kinds.recommendation import items
from evenhand_warehouse.kinds.recommendation.measures import ITEM_MEASURES, OF_ITEMS


class Items(Rows):
    """One row for each group of items: its exposure, and its shares of the catalogue and of demand."""

    def __init__(self, outcomes: Outcomes, facet: str) -> None:
        self._outcomes, self._groups = outcomes, items.item_groups(outcomes, facet)
        self._parts = [
            (
                {self._groups.facet: row["value"]},
                {name: value for name, value in row.items() if name != "value"},
            )
            for row in self._groups.rows
        ]
        super().__init__(from_records([flatten(*parts) for parts in self._parts]), outcomes.warnings)
        self.summary: dict[str, Any] = dict(items.summarise(outcomes))

    def plot(self) -> Any:
        """A Plotly figure of each group's exposure beside its shares of demand and of the catalogue."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.kinds.recommendation.figures.item_shares import item_shares

        return titled(item_shares(self._groups), self._outcomes.heading)

    def _json(self) -> Any:
        groups = [{"group": group, **fields} for group, fields in self._parts]
        return {
            "model": self._outcomes.model.label,
            "groups": groups,
            "summary": self.summary,
            "warnings": self.warnings,
        }

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        rows = [
            [
                row["value"] or MISSING,
                f"{row['items']:,}",
                *(measure.show_with_limits(row) for measure in ITEM_MEASURES),
            ]
            for row in self._groups.rows[:most]
        ]
        return [self._groups.facet, "items", *(measure.name for measure in ITEM_MEASURES)], rows

    def _above(self) -> list[str]:
        return [self._outcomes.heading, ""]

    def _below(self) -> list[str]:
        figures = [
            f"{m.name}: {m.show(self.summary[m.name])}" for m in OF_ITEMS if self._outcomes.worth_showing(m)
        ]
        return [
            "",
            "A ratio is the share of exposure over that of the catalogue, or of demand. Intervals are 95%.",
            "",
            *figures,
        ]
