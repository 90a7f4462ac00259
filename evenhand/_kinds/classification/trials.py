"""The answer to `trials`."""

from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.groups.comparison import flags_in
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
from evenhand_warehouse.kinds.classification.experiments.trials import TrialSummary


class Trials(Rows):
    """A row for each data set, model, fraction and split: each measure's mean, and its `_sd`."""

    def __init__(self, summary: TrialSummary) -> None:
        super().__init__(from_records(summary.rows), summary.warnings)
        self._summary = summary

    def plot(self, x: str | None = None, y: str | None = None) -> Any:
        """A Plotly figure of one dimension against another, train beside test. Fairness is the usual `x`."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.kinds.classification.figures.trial_charts import any_two

        summary = self._summary
        figure = any_two(
            summary, summary.dimension(x, summary.fairness), summary.dimension(y, summary.quality)
        )
        return titled(
            figure, "Each model's mean over its trials", "Bars reach one standard deviation each way."
        )

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        summary = self._summary
        odds = [measure for measure in summary.measures if measure.name == "equalized_odds_difference"]
        shown = [summary.quality, summary.fairness, *odds, FIT_SECONDS]
        rows = [
            [
                *(
                    row["dataset"],
                    row["model"],
                    FRACTION.show(row["fraction"]),
                    row["split"],
                    summary.counted(row),
                ),
                *(measure.show_with_spread(row) for measure in shown),
                ", ".join(flags_in(row)),
            ]
            for row in summary.rows[:most]
        ]
        return ["dataset", "model", "fraction", "split", "trials", *(m.name for m in shown), "flags"], rows

    def _above(self) -> list[str]:
        return [self._summary.about, ""]
