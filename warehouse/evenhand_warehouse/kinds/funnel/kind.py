"""Decisions that are made in stages, each of which only some get past."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from evenhand_warehouse import persons
from evenhand_warehouse.errors import listing
from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.funnel import views
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.kinds.funnel.options import FunnelQuestion
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Manifest
    from evenhand_warehouse.store.run import Run


class Funnel(Kind):
    what = "a funnel"
    question = FunnelQuestion
    takes_controls = True
    main_view = MainView("applications", "selected", "avg(applications.selected::DOUBLE) AS selection_rate")

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.funnel.outcomes import Passes

        return Passes(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.EXAMPLE_QUERIES

    def model_noun(self, manifest: Manifest) -> str:
        return "process"

    def builder(self, manifest: Manifest) -> str:
        return "funnel"

    def basis(self, run: Run) -> str:
        """A declined offer that was named as a pass would otherwise read as a hire."""
        values = run.manifest.provenance.options.get("positive")
        if not values:
            return ""
        marks = " or ".join(f"“{value}”" for value in values)
        return f"An application that is marked {marks} counts as passing."

    def counts_selections(self, manifest: Manifest) -> bool:
        return True

    def holds_decisions(self, manifest: Manifest) -> bool:
        return True

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        before = RunFacts.of(earlier.manifest)
        after = RunFacts.of(later.manifest)
        earlier_name = earlier.entry.reference
        doubts = []
        if (before.start, before.stages) != (after.start, after.stages):
            doubts.append(
                f"{earlier_name} had other stages ({listing(before.stages)}), so other applicants may have"
                " come to a stage of the same name."
            )
        if earlier.manifest.provenance.options.get("exclude") != later.manifest.provenance.options.get(
            "exclude"
        ):
            doubts.append(
                f"{earlier_name} had another {option('exclude')}. Make sure that it meant the same."
            )
        return doubts + persons.doubts_across_runs(
            {earlier_name: before.persons, later.entry.reference: after.persons}
        )


KIND = Funnel()
