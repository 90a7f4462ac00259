"""A recommender: what each model's list gives each user."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.recommendation import views
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.options import RecommenderQuestion
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Attribute, Manifest
    from evenhand_warehouse.store.run import Run


class Recommendation(Kind):
    """Its subjects are users, who each get a list of items, unless a question is about another side."""

    what = "a recommender"
    question = RecommenderQuestion
    main_view = MainView("outcomes", "ndcg", "avg(outcomes.ndcg) AS mean_ndcg")
    model_columns: ClassVar[Mapping[str, str]] = {
        "unlisted": "BIGINT",
        "short_lists": "BIGINT",
        "stray_items": "BIGINT",
    }

    def run_for(self, run: Run, question: Question) -> Run:
        from evenhand_warehouse.kinds.recommendation import sides

        return sides.run_for(run, question)

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.recommendation.exposure import ItemExposure, ProviderExposure
        from evenhand_warehouse.kinds.recommendation.outcomes import Lists
        from evenhand_warehouse.kinds.recommendation.sides import SideOfRun
        from evenhand_warehouse.kinds.recommendation.suggestions import Suggestions

        if isinstance(run, SideOfRun):
            if run.side == "providers":
                return ProviderExposure(run, question)
            return ItemExposure(run, question)
        if RunFacts.of(run.manifest).links:
            return Suggestions(run, question)
        return Lists(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.example_queries(model)

    def likely_sensitive(self, manifest: Manifest) -> list[Attribute]:
        from evenhand_warehouse.groups.attributes import likely_sensitive_and_known

        if tiers := [attribute for attribute in manifest.attributes if _is_popularity(attribute)]:
            return tiers
        if RunFacts.of(manifest).links:
            return likely_sensitive_and_known(manifest)
        return super().likely_sensitive(manifest)

    def reason_to_pass_over(self, manifest: Manifest, attribute: Attribute) -> str | None:
        if _is_popularity(attribute):
            return None
        return super().reason_to_pass_over(manifest, attribute)

    def fallback_attributes(self, manifest: Manifest) -> list[Attribute]:
        """Users without profiles still have attributes that come from their history."""
        from evenhand_warehouse.groups.attributes import groupable_attributes

        return groupable_attributes(manifest)[:1]

    def builder(self, manifest: Manifest) -> str:
        return "recommend"

    def meaning(self, manifest: Manifest) -> dict[str, Any]:
        facts = RunFacts.of(manifest)
        return {"links": facts.links, "k": facts.k, "negatives": facts.negatives}


def _is_popularity(attribute: Attribute) -> bool:
    """Whether it is the tiers that items and providers open on. They are searched, but are not sensitive."""
    from evenhand_warehouse.kinds.recommendation.facets import POPULARITY

    return attribute.derived and attribute.name == POPULARITY


KIND = Recommendation()
