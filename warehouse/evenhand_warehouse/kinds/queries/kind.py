"""Many ranked lists: each query's candidates, in the order that each model gives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.queries import columns, views
from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.kinds.queries.options import QueriesQuestion
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Attribute, Manifest
    from evenhand_warehouse.store.run import Run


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
        from evenhand_warehouse.groups.attributes import likely_sensitive_and_known

        facts = RunFacts.of(manifest)
        usable = [each for each in manifest.attributes if not self.reason_to_pass_over(manifest, each)]
        of_rows = [each for each in usable if each.name not in facts.of_queries]
        of_candidates = [each for each in of_rows if not columns.OF_THE_LISTING.search(each.name)]
        for attributes in (of_candidates, of_rows):
            if guess := likely_sensitive_and_known(replace(manifest, attributes=attributes)):
                return guess
        return []

    def reason_to_pass_over(self, manifest: Manifest, attribute: Attribute) -> str | None:
        return columns.reason_to_pass_over(manifest, attribute)

    def builder(self, manifest: Manifest) -> str:
        return "queries"

    def usual_base(self, manifest: Manifest) -> str:
        return manifest.models[0].label

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        from evenhand_warehouse.kinds.queries import across_runs

        return across_runs.doubts(earlier, later)


KIND = Queries()
