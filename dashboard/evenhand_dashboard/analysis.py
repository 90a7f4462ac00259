"""The answers behind a view. The panels that ask at the same moment share one computation."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import Any, TypeVar

from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.attributes import groupable_attributes
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.comparison import Comparison, compare
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import each_model, outcomes_of
from evenhand_warehouse.store.folder import Store

T = TypeVar("T")
COUNTED_TOGETHER = 12


class Analysis:
    """A view's run and question, and the answers that several of its panels need."""

    def __init__(self, store: Store, view: View) -> None:
        self.store = store
        self.view = view
        self.run = view.run_in(store)
        self.question = view.question(self.run)
        self._held: dict[Hashable, Any] = {}

    def remember(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Computes something once for this question, however many panels and readers ask for it."""
        return self.run.remember((name, self.question), compute)

    def remember_for_any_groups(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Like `remember`, for what stays the same when other attributes are ticked."""
        return self.run.remember((name, self.question.without_groups()), compute)

    def hold(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Computes something once for the panels of one request. It is for what may be too large to keep."""
        if name not in self._held:
            self._held[name] = compute()
        held: T = self._held[name]
        return held

    @property
    def outcomes(self) -> Outcomes:
        return self.remember("outcomes", lambda: outcomes_of(self.run, self.question))

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping(self.run, self.question)

    @property
    def table(self) -> GroupTable:
        return self.remember("table", lambda: group_table(self.outcomes))

    @property
    def summary(self) -> dict[str, Any]:
        return self.remember("summary", lambda: self.outcomes.summarise(self.table.cells))

    @property
    def comparison(self) -> Comparison:
        question = self.question.without_controls()
        return self.remember("comparison", lambda: compare(each_model(self.run, question)))

    @cached_property
    def palette(self) -> Palette:
        pinned = self.view.texts("pin")
        return Palette.of(self.table, pinned, self.view.text("group"), self._unfiltered_groups())

    def _unfiltered_groups(self) -> Cells | None:
        """Returns the groups as they are with no filter, order or stage, if there is one and they are few."""
        question = self.question.but(where=(), order=(), reference=None, within=()).without_controls()
        if self.outcomes.stage is not None:
            question = question.but(stage=None)
        elif not (self.question.where or self.question.order):
            return None
        try:
            return self.run.remember(
                ("table", question), lambda: group_table(outcomes_of(self.run, question))
            ).cells
        except EvenhandError:
            return None

    def alone(self, names: Collection[str]) -> list[Cells]:
        """Returns the groups that each of these attributes makes alone, if it makes any.

        The first few attributes are always counted together, so that the panels share one pass over the rows.
        """
        groupable = [attribute.name for attribute in groupable_attributes(self.run.manifest)]
        first = groupable[:COUNTED_TOGETHER]
        later = [name for name in groupable[COUNTED_TOGETHER:] if name in names]
        singles = [*self._counted(tuple(first)), *self._counted(tuple(later))]
        return [cells for cells in singles if cells.attributes[0] in names]

    def _counted(self, names: tuple[str, ...]) -> list[Cells]:
        return self.remember_for_any_groups(
            ("single attributes", names), lambda: findings.attribute_cells(self.outcomes, names)
        )

    @property
    def findings(self) -> list[Finding]:
        return self.remember("findings", self._find)

    def _find(self) -> list[Finding]:
        return findings.find(self.table, self.alone(findings.to_try_alone(self.table)))
