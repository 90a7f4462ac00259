"""The answers behind a view. The panels that ask at the same moment share one computation."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.state import View
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.comparison import Comparison, compare
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import each_model, outcomes_of
from evenhand_warehouse.store.folder import Store

T = TypeVar("T")


class Analysis:
    """A view's run and question, and the answers that several of its panels need."""

    def __init__(self, store: Store, view: View) -> None:
        self.store = store
        self.view = view
        self.run = store.run(view.text("audit") or "")
        self.question = view.question(self.run)

    def remember(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Computes something once for this question, however many panels and readers ask for it."""
        return self.run.remember((name, self.question), compute)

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
        return self.remember("comparison", lambda: compare(each_model(self.run, self.question)))

    @cached_property
    def palette(self) -> Palette:
        return Palette.of(self.table, self.view.texts("pin"), self.view.text("group"))

    @property
    def single_attributes(self) -> list[Cells]:
        """The groups that each attribute makes alone."""
        key = ("single attributes", self.question.without_groups())
        return self.run.remember(key, lambda: findings.attribute_cells(self.outcomes))

    @property
    def findings(self) -> list[Finding]:
        return self.remember("findings", lambda: findings.find(self.table, self.single_attributes))
