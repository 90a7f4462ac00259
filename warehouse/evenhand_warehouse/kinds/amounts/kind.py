"""Amounts that people are given or charged, such as pay or a rate of interest."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.amounts import views
from evenhand_warehouse.kinds.amounts.facts import RunFacts
from evenhand_warehouse.kinds.amounts.payroll import payroll_of
from evenhand_warehouse.payroll import Payroll
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Attribute, Manifest
    from evenhand_warehouse.store.run import Run


class AmountsKind(Kind):
    what = "an audit of amounts"
    main_view = MainView("amounts", "amount", "avg(amounts.amount) AS unweighted_mean")
    takes_controls = True
    models_are_rivals = False
    levels_drift = True

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.amounts.outcomes import Amounts

        return Amounts(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def model_noun(self, manifest: Manifest) -> str:
        return "amount"

    def builder(self, manifest: Manifest) -> str:
        return "amounts"

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.example_queries(model)

    def reason_to_pass_over(self, manifest: Manifest, attribute: Attribute) -> str | None:
        if attribute.name in RunFacts.of(manifest).identifying:
            return "an id"
        if attribute.derived:
            return "follows from an amount"
        return None

    def payroll(self, run: Run) -> Payroll | None:
        return payroll_of(run)

    def meaning(self, manifest: Manifest) -> dict[str, Any]:
        facts = RunFacts.of(manifest)
        return {
            "adverse": facts.adverse,
            "hours": facts.scaled == "per hour",
            "fte": facts.scaled == "for full time",
        }

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        from evenhand_warehouse.kinds.amounts.across_runs import doubts_across_runs

        return doubts_across_runs(earlier, later)


KIND = AmountsKind()
