"""The answer to `compare`, where no model can be chosen."""

from typing import Any

from evenhand._results.comparison import Comparison
from evenhand._results.printing import Printout, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse import side_by_side
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.table import COMPARED_WITH
from evenhand_warehouse.tables.side_by_side import format_side_by_side


class GapsSideBySide(Comparison):
    """A row for each model and each group that is compared: both sides' values, and the gap between them."""

    def __init__(self, sides: side_by_side.SideBySide) -> None:
        FormattedRows.__init__(self, from_records(sides.flat_rows()), sides.warnings)
        self.answer = None
        self._sides = sides

    def plot(self, x: str | None = None, y: str | None = None) -> Any:
        """Returns a Plotly figure with a row for each gap.

        Args:
            x: It is refused, since the figure has only the gaps.
            y: Likewise.
        """
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.side_by_side import KEY, gaps_side_by_side

        if x or y:
            raise EvenhandError("This figure has only the gaps, and no axes to choose. Leave out x= and y=.")
        return titled(gaps_side_by_side(self._sides), self._sides.heading, KEY)

    def _json(self) -> Any:
        reference = {COMPARED_WITH: self._sides.reference.as_dict()}
        return [
            {"model": line.model, "group": line.group.as_dict(), **reference, **line.fields}
            for line in self._sides.lines
        ]

    def _format(self) -> Printout:
        table = format_side_by_side(self._sides)
        return Printout(above=[self._sides.heading, ""], table=table, below=paragraphs(notes_of(table)))
