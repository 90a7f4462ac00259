"""The answer to `compare`."""

from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.groups import comparison
from evenhand_warehouse.groups.choice import Choice
from evenhand_warehouse.readable import readable


class Comparison(Rows):
    """One row for each model: its summary, and whether it is on the frontier of quality and fairness.

    After `best=` or `require=` it has only the models chosen, and `answer` says so in a sentence.
    """

    def __init__(self, compared: comparison.Comparison, choice: Choice | None = None) -> None:
        rows = compared.rows()
        kept = [row for row in rows if choice is None or row["model"] in choice.models]
        doubts = [] if choice is None else choice.doubts if kept else [choice.answer]
        super().__init__(from_records(kept, list(rows[0])), [*compared.warnings, *doubts])
        self.answer: str | None = choice.answer if choice else None
        self._compared = compared
        self._shown = list(dict.fromkeys([*compared.shown, *(choice.measures if choice else ())]))

    def plot(self, x: str | None = None, y: str | None = None) -> Any:
        """A Plotly figure of each model's quality against its fairness, or of any two summary measures."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.trade_off import trade_off

        key = f"Bars are 95% intervals. {self.answer or ''}"
        return titled(trade_off(self._compared, *self._compared.axes(y, x)), self._compared.heading, key)

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        records = self._records(most)
        flagged = any(map(comparison.flags_in, records))
        rows = [
            [
                row["model"],
                *(
                    m.show_with_limits(row) if m == self._compared.fairness else m.show(row[m.name])
                    for m in self._shown
                ),
                {True: "yes", False: "no", None: "–"}[row["frontier"]],
                *[", ".join(comparison.flags_in(row))] * flagged,
            ]
            for row in records
        ]
        return ["model", *(measure.name for measure in self._shown), "frontier", *["flags"] * flagged], rows

    def _asides(self, form: str) -> list[str]:
        if form == "table":  # it starts with the answer
            return [f"Warning: {warning}" for warning in self.warnings if warning != self.answer]
        return super()._asides(form)

    def _text(self, most: int | None) -> str:
        return super()._text(most) if len(self) else "\n".join(map(readable, self._above()[:-1]))

    def _above(self) -> list[str]:
        return [self._compared.heading, *([self.answer] if self.answer else []), ""]

    def _below(self) -> list[str]:
        quality, fairness = self._compared.quality, self._compared.fairness
        if not (quality and quality.harm and fairness):
            return []
        names = [measure.name for measure in (quality, fairness, *self._compared.also_traded)]
        return [
            "",
            f"A model is on the frontier if no other beats it on {' or '.join(names)} without losing on"
            f" {'the other' if len(names) == 2 else 'another'}.",
            *self._compared.remarks,
        ]
