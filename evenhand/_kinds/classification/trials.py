"""The answer to `trials`."""

from typing import Any

from evenhand._results.printing import Printout
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse.kinds.classification.experiments.trial_table import format_trials
from evenhand_warehouse.kinds.classification.experiments.trials import TrialSummary


class Trials(FormattedRows):
    """A row for each data set, model, fraction and split, with each measure's mean over folds and seeds.

    `Audit.trials` returns it. A measure's standard deviation has its name with `_sd`.

    Attributes:
        warnings: The trials that failed, the groups that set no gap, and the models to be wary of.
    """

    def __init__(self, summary: TrialSummary) -> None:
        super().__init__(from_records(summary.rows), summary.warnings)
        self._summary = summary

    def plot(self, x: str | None = None, y: str | None = None) -> Any:
        """Returns a Plotly figure of one dimension against another, with train beside test.

        Args:
            x: For the X axis, the name of a measure or of a hyperparameter that was varied, or "fraction".
                By default it is the measure of fairness.
            y: The same for the Y axis. By default it is the measure of quality.
        """
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.kinds.classification.figures.trial_charts import any_two

        summary = self._summary
        x_axis = summary.dimension(x, summary.fairness)
        y_axis = summary.dimension(y, summary.quality)
        key = "Bars reach one standard deviation each way."
        return titled(any_two(summary, x_axis, y_axis), "Each model's mean over its trials", key)

    def _format(self) -> Printout:
        return Printout(above=[self._summary.about, ""], table=format_trials(self._summary), below=[])
