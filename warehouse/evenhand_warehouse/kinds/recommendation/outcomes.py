"""What one model's lists give each user, for the group engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.recommendation import items
from evenhand_warehouse.kinds.recommendation import measures as recommendation
from evenhand_warehouse.kinds.recommendation.measures import WORST_GROUP
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


class Lists(Outcomes):
    noun, nouns = "user", "users"
    measures = recommendation.GROUP_MEASURES
    default_measure = recommendation.NDCG
    individual = tuple(measure.name for measure in measures)
    trade_off = ("ndcg", "gap")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        tested, undefined = self.tested, self.model.facts["undefined"]
        # Where a tie at the cut holds a user's only hits, their hit rate is a chance and no yes or no.
        self.shares_ties = self.model.facts.get("shared_hits", False)
        # That those who like niche items are shown more of them is no news, so popularity is left out.
        named = ("ndcg", "diversity", tested.name)
        self.finding_measures = tuple(m for m in self.measures if m.name in named and m.name not in undefined)
        like_tested = {
            GAP: replace(GAP, title=f"Gap in {tested.words}", points=tested.percentage),
            WORST_GROUP: replace(
                WORST_GROUP, title=f"Worst group's {tested.words}", proportion=tested.percentage
            ),
        }
        self.summary_measures = tuple(like_tested.get(m, m) for m in recommendation.SUMMARY_MEASURES)
        self.warnings += self._gaps_in_the_data()
        if tested.name in undefined:
            self.warnings.append(f"{self.model.label} has no {tested.words}: {tested.undefined}.")

    @property
    def population(self) -> tuple[str, int]:
        return f"({self.everyone})", self.run.manifest.facts["evaluated"]

    @property
    def everyone(self) -> str:
        scan = self.run.scan
        return f"FROM {scan('subjects')} POSITIONAL JOIN {scan(self.model.file)} WHERE ndcg IS NOT NULL"

    @property
    def title(self) -> str:
        facts = self.run.manifest.facts
        sampled = f" among {facts['negatives']:,} sampled items" if facts["negatives"] else ""
        return f"the top {facts['k']} of {self.model.label}{sampled}"

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        return tuple(dict.fromkeys([*self.finding_measures, recommendation.POPULARITY]))

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        implicit = [attribute.name for attribute in attributes if attribute.derived]
        if not implicit or self.tested.name not in ("ndcg", "mrr", "hit_rate"):
            return []
        return [
            f"Longer histories have more held-out items, which raises the {self.tested.words} even of random"
            f" lists. So a gap by {listing(implicit)} is partly the measure's own. {option('measure', 'auc')} has no such"
            " tilt."
        ]

    def worth_showing(self, measure: Measure) -> bool:
        absent = {
            "provider_gini": "provider" not in self.run.manifest.facts["facets"],
            "worst_group": not self.tested.harm,
        }
        return measure.name not in self.model.facts["undefined"] and not absent.get(measure.name)

    def worth_comparing(self, measure: Measure) -> bool:
        hidden = measure.name in ("mrr", "hit_rate", "auc", "popularity") and measure.name != self.tested.name
        return self.worth_showing(measure) and not hidden

    def summarise(self, cells: Cells) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for measure in self.measures:
            figures |= estimates.with_limits(measure.name, estimates.estimate(self, cells.margin(), measure))
        figures |= estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
        means = cells[self.tested].mean[cells.eligible(self.question.min_size)]
        worst = np.fmin.reduce(means, initial=np.inf) if self.tested.harm else np.nan
        return figures | {WORST_GROUP.name: estimates.plain([worst])[0]} | items.summarise(self)

    def _gaps_in_the_data(self) -> list[str]:
        manifest, own, label = self.run.manifest, self.model.facts, self.model.label
        counts = {
            ("user has", "no held-out items, and so no place in any group"): manifest.subjects
            - manifest.facts["evaluated"],
            ("user has", "no history, which leaves a model nothing to go by"): manifest.facts["newcomers"],
            ("user has", "no profile, and so missing attributes"): manifest.facts["unprofiled"],
            ("user has", f"no list from {label}, and so an accuracy of 0"): own["unlisted"],
            ("user has", f"a list from {label} that is shorter than {manifest.facts['k']}"): own[
                "short_lists"
            ],
            ("item has", f"a place in {label}'s lists but none in the catalogue, which earns nothing"): own[
                "stray_items"
            ],
        }
        return [
            f"{counted(count, subject, subject.replace(' has', 's have'))} {rest}."
            for (subject, rest), count in counts.items()
            if count
        ]
