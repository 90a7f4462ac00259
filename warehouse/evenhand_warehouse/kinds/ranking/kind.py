"""A ranking: the nodes of a graph, in the order that each model gives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.ranking import views
from evenhand_warehouse.kinds.ranking.options import RankingQuestion
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.groups.table import GroupTable
    from evenhand_warehouse.store.manifest import Manifest
    from evenhand_warehouse.store.run import Run


class Ranking(Kind):
    what = "a ranking"
    question = RankingQuestion
    measures_against_a_base = True
    main_view = MainView("positions", "rank", "median(positions.rank) AS median_rank")
    model_columns: ClassVar[Mapping[str, str]] = {
        "scored": "BIGINT",
        "ascending": "BOOLEAN",
        "bias_cut": "DOUBLE",
        "individual_bias": "DOUBLE",
    }

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.ranking.selection import Selection

        return Selection(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.example_queries(model)

    def builder(self, manifest: Manifest) -> str:
        return "rank"

    def account_of_the_gap(self, table: GroupTable) -> list[str]:
        from evenhand_warehouse.kinds.ranking.selection import Selection
        from evenhand_warehouse.kinds.ranking.why import account

        selection = table.outcomes
        assert isinstance(selection, Selection)
        if selection.question.withheld:
            return []  # links and flows are of the whole network, so they would count those who are hidden
        return account.conclude(selection, table).sentences()

    def counts_selections(self, manifest: Manifest) -> bool:
        return True


KIND = Ranking()
