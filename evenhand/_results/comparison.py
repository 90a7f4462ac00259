"""The answer to `compare`."""

from typing import Any

from evenhand._results.printing import Printout, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse.groups import comparison
from evenhand_warehouse.groups.choice import Choice
from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import readable
from evenhand_warehouse.tables.models import format_models


class Comparison(FormattedRows):
    """A row for each model: its summary, and whether it is on the frontier of quality and fairness.

    `Audit.compare` returns it. After `best=` or `require=` it has only the models chosen.

    For amounts, and with `controls=`, there is no frontier. A row is then one model's gap between one
    group and the reference: `value`, `reference_value`, `ratio`, `difference`, and any adjusted ones.

    Attributes:
        answer: Which models were chosen, in a sentence. It is None without `best=` or `require=`.
        warnings: What to know before relying on the figures, or on the choice.
    """

    def __init__(
        self, compared: comparison.Comparison, choice: Choice | None = None, basis: str = ""
    ) -> None:
        rows = compared.rows()
        names = list(rows[0])
        warnings = list(compared.warnings)
        self.answer: str | None = None
        if choice is not None:
            rows = [row for row in rows if row["model"] in choice.models]
            self.answer = worded(choice.answer)
            # An empty CSV or JSON cannot say why it is empty.
            warnings += choice.doubts if rows else [choice.answer]
        super().__init__(from_records(rows, names), warnings)
        self._compared = compared
        self._choice = choice
        self._basis = basis

    def plot(self, x: str | None = None, y: str | None = None) -> Any:
        """Returns a Plotly figure with a mark for each model, chosen or not.

        Args:
            x: The name of the summary's measure for the X axis. By default it is the measure of fairness.
            y: That for the Y axis. By default it is the measure of quality.
        """
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.trade_off import trade_off

        quality, fairness = self._compared.axes(y, x)
        key = f"Bars are 95% intervals. {self.answer or ''}"
        return titled(trade_off(self._compared, quality, fairness), self._compared.heading, key)

    def _format(self) -> Printout:
        if self._choice is None:
            table = format_models(self._compared)
        else:
            measures = list(dict.fromkeys([*self._compared.shown, *self._choice.measures]))
            table = format_models(self._compared, measures=measures, only=self._choice.models)
        notes = notes_of(table)
        if self._basis:
            notes = [*notes, self._basis]
        return Printout(above=[*self._opening(), ""], table=table, below=paragraphs(notes))

    def _opening(self) -> list[str]:
        if self.answer is None:
            return [self._compared.heading]
        return [self._compared.heading, self.answer]

    def _text(self, max_rows: int | None) -> str:
        if len(self) == 0:  # no model was chosen
            return "\n".join(readable(line) for line in self._opening())
        return super()._text(max_rows)

    def _asides(self, form: str) -> list[str]:
        if form == "table":  # it starts with the answer
            return [f"Warning: {warning}" for warning in self.warnings if warning != self.answer]
        return super()._asides(form)
