"""Many ranked lists: each query's candidates, in the order that each model gives them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.queries import views
from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.kinds.queries.options import QueriesQuestion
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Attribute, Manifest
    from evenhand_warehouse.store.run import Run

# The name of a column that says where a candidate stood, or what came of it, and not who they are.
OF_THE_LISTING = re.compile(r"(\b|_)(shown|position|slot|order|page|rank|click|clicked|clicks)(\b|_)", re.I)


class Queries(Kind):
    what = "a log of ranked lists"
    question = QueriesQuestion
    main_view = MainView("results", "rank", "median(results.rank) AS median_rank", key="query, id")
    model_columns: ClassVar[Mapping[str, str]] = {"tied": "BIGINT", "unranked": "BIGINT"}

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.queries.outcomes import Results

        return Results(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.example_queries(model)

    def likely_sensitive(self, manifest: Manifest) -> list[Attribute]:
        """Guesses among what describes the candidates. Groups of whole queries could show no gap."""
        facts = RunFacts.of(manifest)
        of_rows = [attribute for attribute in manifest.attributes if attribute.name not in facts.of_queries]
        of_candidates = [attribute for attribute in of_rows if not OF_THE_LISTING.search(attribute.name)]
        for attributes in (of_candidates, of_rows):
            if guess := super().likely_sensitive(replace(manifest, attributes=attributes)):
                return guess
        return []

    def builder(self, manifest: Manifest) -> str:
        return "queries"

    def usual_base(self, manifest: Manifest) -> str:
        return manifest.models[0].label

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        from evenhand_warehouse.kinds.queries import across_runs

        return across_runs.doubts(earlier, later)


KIND = Queries()
