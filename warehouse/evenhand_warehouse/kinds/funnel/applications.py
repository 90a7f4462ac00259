"""Every application that entered a funnel, decided or not."""

from collections.abc import Sequence

from evenhand_warehouse.groups.cells import Group, count_cells
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def all_rows(run: Run) -> str:
    """Returns what follows FROM in a query of the stored rows."""
    return f"{run.scan('subjects')} POSITIONAL JOIN {run.scan(run.manifest.models[-1].file)}"


class Applications(Observations):
    """Those that a question keeps, wherever they ended."""

    noun = "application"
    nouns = "applications"

    def __init__(self, run: Run, question: Question) -> None:
        if RunFacts.of(run.manifest).people:
            self.unit = "person"
        super().__init__(run, question)

    @property
    def everyone(self) -> str:
        return f"FROM {all_rows(self.run)}"

    def undecided(self, partitions: Sequence[Partition], stage: int | None) -> dict[Group, int]:
        """Counts each group's that were left undecided at the stage of that number, or else at any."""
        stages = range(len(RunFacts.of(self.run.manifest).stages))
        counts = {number: _count(f"coalesce(left_at = {number}, false)") for number in stages}
        in_all = _count("left_as IS NOT NULL")
        cells = self.run.remember(
            ("undecided", self.identity, tuple(partitions)),
            lambda: count_cells(self, partitions, [in_all, *counts.values()], max_groups=None),
        )
        totals = cells[in_all if stage is None else counts[stage]].total
        return {cells.group(row): int(total) for row, total in enumerate(totals) if total}


def _count(condition: str) -> Measure:
    return Measure("undecided", "Undecided", "Applications with no decision.", Form.COUNT, value=condition)
