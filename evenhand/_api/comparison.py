"""The answer to `compare`."""

from typing import Any

from evenhand._api.rows import Rows, from_records
from evenhand_warehouse.groups import comparison


class Comparison(Rows):
    """One row for each model: its summary, and whether it is on the frontier of quality and fairness."""

    def __init__(self, compared: comparison.Comparison) -> None:
        super().__init__(from_records(compared.rows()), compared.warnings)
        self._compared = compared

    def plot(self) -> Any:
        """A Plotly figure of each model's quality against its fairness."""
        from evenhand_dashboard.figures.notebook import NotebookFigure
        from evenhand_dashboard.figures.trade_off import trade_off

        return NotebookFigure(trade_off(self._compared, *self._compared.axes()))

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        compared = self._compared
        rows = [
            [
                row["model"],
                *(
                    m.show_with_limits(row) if m == compared.fairness else m.show(row[m.name])
                    for m in compared.shown
                ),
                {True: "yes", False: "no", None: "–"}[row["frontier"]],
            ]
            for row in compared.rows()[:most]
        ]
        return ["model", *(measure.name for measure in compared.shown), "frontier"], rows

    def _above(self) -> list[str]:
        return [self._compared.heading, ""]

    def _below(self) -> list[str]:
        quality, fairness = self._compared.quality, self._compared.fairness
        if not (quality and quality.harm and fairness):
            return []
        return [
            "",
            f"A model is on the frontier if no other beats it on {quality.name} or {fairness.name} without"
            f" losing on the other.",
        ]
