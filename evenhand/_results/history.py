"""The answer to `history`."""

from typing import Any

from evenhand._results.printing import Printout, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse import history
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.history_changes import real_changes, steady_gaps
from evenhand_warehouse.tables.history import format_history, format_reference_gaps


class History(FormattedRows):
    """A row for each group and run: its value, and whether its change since the run before exceeds chance.

    `Audit.history` returns it. Where a decision is made in stages, each row has its `stage`, which is
    None for the whole. For amounts, or with `reference=` or `controls=`, a row also has its `ratio` and
    `difference` from the reference, any adjusted ones, and the test of a gap's change, as
    `ratio_change_p_adjusted`.

    Attributes:
        warnings: What to know before relying on the figures, such as the runs that were left out.
    """

    def __init__(self, across_runs: history.History, outcomes: Outcomes) -> None:
        super().__init__(from_records(across_runs.flat_rows()), across_runs.warnings)
        self._history = across_runs
        self._outcomes = outcomes

    def plot(self) -> Any:
        """Returns a Plotly figure with a line for each group. It is of the whole, unless a stage is named.

        Where gaps from a reference are followed, the lines are of those.
        """
        from evenhand_dashboard.figures.gap_history import gap_history
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette
        from evenhand_dashboard.figures.run_history import run_history

        table = group_table(self._outcomes)
        swatches = Palette.of(table).by_group(table)
        if gaps := self._history.gaps:
            return titled(gap_history(gaps, swatches), self._outcomes.heading, gaps.basis)
        return titled(run_history(self._history, swatches), self._outcomes.heading)

    def _json(self) -> Any:
        # The group of everyone has no values, and is null.
        return [{"group": group.as_dict() or None, **fields} for group, fields in self._history.points()]

    def _format(self) -> Printout:
        table = format_history(self._history)
        above = [across_stages.heading(self._outcomes), ""]
        changes = [change.sentence for change in real_changes(self._history)]
        if not any(part.gaps for part in (self._history, *self._history.stages)):
            if not self._history.stages:  # only among so many rows would they be lost
                changes = []
            return Printout(above=above, table=table, below=paragraphs(notes_of(table), changes))

        gaps = format_reference_gaps(self._history)
        changes = [change.sentence for change in real_changes(self._history) if change.of_a_gap]
        below = paragraphs(notes_of(gaps), [*changes, *steady_gaps(self._history)])
        of_the_gaps = Printout(above=["", "The gaps from the reference group:", ""], table=gaps, below=below)
        return Printout(above=above, table=table, below=paragraphs(notes_of(table)), further=[of_the_gaps])
