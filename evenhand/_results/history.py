"""The answer to `history`."""

from typing import Any

from evenhand._results.printing import Printout, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse import history
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.history_changes import real_changes
from evenhand_warehouse.tables.history import format_history


class History(FormattedRows):
    """A row for each group and run: its value, and whether its change since the run before exceeds chance.

    `Audit.history` returns it. Where a decision is made in stages, each row has its `stage`, which is
    None for the whole.

    Attributes:
        warnings: What to know before relying on the figures, such as the runs that were left out.
    """

    def __init__(self, across_runs: history.History, outcomes: Outcomes) -> None:
        super().__init__(from_records(across_runs.flat_rows()), across_runs.warnings)
        self._history = across_runs
        self._outcomes = outcomes

    def plot(self) -> Any:
        """Returns a Plotly figure with a line for each group. It is of the whole, unless a stage is named."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette
        from evenhand_dashboard.figures.run_history import run_history

        table = group_table(self._outcomes)
        swatches = Palette.of(table).by_group(table)
        return titled(run_history(self._history, swatches), self._outcomes.heading)

    def _json(self) -> Any:
        # The group of everyone has no values, and is null.
        return [{"group": group.as_dict() or None, **fields} for group, fields in self._history.points()]

    def _format(self) -> Printout:
        table = format_history(self._history)
        changes = []
        if self._history.stages:  # among so many rows they would be lost
            changes = [change.sentence for change in real_changes(self._history)]
        heading = across_stages.heading(self._outcomes)
        return Printout(above=[heading, ""], table=table, below=paragraphs(notes_of(table), changes))
