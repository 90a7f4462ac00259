"""Many ranked lists: each query's candidates, in the order that each model gives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.queries import views
from evenhand_warehouse.kinds.queries.options import QueriesQuestion
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Manifest
    from evenhand_warehouse.store.run import Run


class Queries(Kind):
    what = "a log of ranked lists"
    question = QueriesQuestion
    main_view = MainView("results", "rank", "median(results.rank) AS median_rank")
    model_columns: ClassVar[Mapping[str, str]] = {"tied": "BIGINT", "unranked": "BIGINT"}

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.queries.outcomes import Results

        return Results(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def builder(self, manifest: Manifest) -> str:
        return "queries"

    def usual_base(self, manifest: Manifest) -> str:
        return manifest.models[0].label


KIND = Queries()
