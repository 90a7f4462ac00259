"""The answer to `history`."""

from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse import history
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.wording import probability


class History(Rows):
    """A row for each group and run: its value, and whether its change exceeds chance."""

    def __init__(self, found: history.History, asked: Outcomes) -> None:
        super().__init__(from_records(found.flat_rows()), found.warnings)
        self._history = found
        self._asked = asked

    def plot(self) -> Any:
        """A Plotly figure with a line for each group."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette
        from evenhand_dashboard.figures.run_history import run_history

        table = group_table(self._asked)
        return titled(run_history(self._history, Palette.of(table).by_group(table)), table.outcomes.heading)

    def _json(self) -> Any:
        return [{"group": group.as_dict() or None, **fields} for group, fields in self._history.points()]

    def _above(self) -> list[str]:
        return [self._asked.heading, ""]

    def _below(self) -> list[str]:
        return ["", history.METHOD]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        measure = self._history.measure
        rows = [
            [
                group.conditions or "everyone",
                str(fields["run"]),
                f"{fields['size']:,}{' small' * fields['small']}",
                measure.show_with_limits(fields, "value"),
                history.change_in_words(measure, fields),
                "" if fields["p_adjusted"] is None else probability(fields["p_adjusted"]),
            ]
            for group, fields in self._history.points()[:most]
        ]
        return ["group", "run", "size", measure.name, "change", "p_adjusted"], rows
