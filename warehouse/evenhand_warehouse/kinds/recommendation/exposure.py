"""What one model's lists give each item or provider, for the group engine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, count_cells, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.kinds.recommendation import items
from evenhand_warehouse.kinds.recommendation.facets import PROVIDER
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.measures import (
    CATALOGUE_RATIO,
    CATALOGUE_SHARE,
    DEMAND_RATIO,
    DEMAND_SHARE,
    EXPOSURE_SHARE,
    ITEM_MEASURES,
    LISTED_ITEMS,
    LISTED_PROVIDERS,
    NDCG,
    OF_ITEMS,
    PROVIDER_GINI,
    PROVIDER_MEASURES,
    SHARES_AND_RATIOS,
    USERS_NDCG,
    WORST_GROUP,
)
from evenhand_warehouse.kinds.recommendation.outcomes import Lists, in_terms_of, worst_group
from evenhand_warehouse.kinds.recommendation.shown import Shown
from evenhand_warehouse.kinds.recommendation.side_attributes import ENOUGH_PROVIDERS, NOBODY
from evenhand_warehouse.kinds.recommendation.sides import BY_ITEM, BY_PROVIDER, SideOfRun, total_exposure
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import divide
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.wording import counted

OF_ALL_WITHOUT_A_FILTER = (
    f"without a filter this is of the whole catalogue, so it cannot fail. Say whom it is for with"
    f" {option('where')}, or judge each group"
)
RATE_WORDS = {
    DEMAND_RATIO.name: RateWords("as much exposure as their share of demand"),
    CATALOGUE_RATIO.name: RateWords("as much exposure as their share of the catalogue"),
    LISTED_ITEMS.name: RateWords("are in someone's list"),
    LISTED_PROVIDERS.name: RateWords("have an item in someone's list"),
}


class Exposure(Outcomes):
    """Each subject's shares of the whole catalogue, which no filter changes."""

    run: SideOfRun
    default_measure = DEMAND_RATIO
    individual = (EXPOSURE_SHARE.name, CATALOGUE_SHARE.name, DEMAND_SHARE.name)
    trade_off = (USERS_NDCG.name, GAP.name)
    known_totals = (replace(EXPOSURE_SHARE, form=Form.COUNT, value=DEMAND_RATIO.value),)  # shares add up to 1
    derived_come_first = True
    unit: str | None = BY_PROVIDER
    units_are_people = False

    def __init__(self, run: SideOfRun, question: Question) -> None:
        super().__init__(run, question)
        self._users = Lists(run.stored, Question(model=self.model.label))
        self.finding_measures = (self.tested,)
        self.step = 1 / max(total_exposure(run.stored, self.model), 1)  # the first place in one list
        if question.where and self.tested in SHARES_AND_RATIOS:
            # A gap among those kept also narrows when all of them lose to the rest of the catalogue.
            self.trade_off = (USERS_NDCG.name, self.tested.name)

        of_those_kept = [self._as_summary(measure) for measure in SHARES_AND_RATIOS]
        of_the_groups = [in_terms_of(self.tested, measure) for measure in (GAP, WORST_GROUP)]
        self.summary_measures = (USERS_NDCG, *of_those_kept, *of_the_groups, *OF_ITEMS)

        facts = RunFacts.of(run.manifest)
        if facts.negatives:
            self.warnings.append(
                f"Each list was chosen among {facts.negatives:,} items drawn at random, which spreads"
                " exposure far more evenly than real lists would. Build the audit with"
                f" {option('negatives', 0)}."
            )

    @property
    def everyone(self) -> str:
        return f"FROM {self.run.scan('subjects')} POSITIONAL JOIN {self.run.scan(self.model.file)}"

    @property
    def member(self) -> str | None:
        if self._has_a_row_for_each_category:
            return BY_ITEM
        return None

    @property
    def _has_a_row_for_each_category(self) -> bool:
        return self.run.manifest.subjects > RunFacts.of(self.run.manifest).items

    @property
    def title(self) -> str:
        return f"the exposure of {self.run.side} in {self._users.title}"

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        return tuple(measure for measure in self.measures if measure.testable)

    def rate_words(self, measure: Measure) -> RateWords | None:
        return RATE_WORDS.get(measure.name)

    def worth_showing(self, measure: Measure) -> bool:
        if measure.no_rule_because == OF_ALL_WITHOUT_A_FILTER:
            return False
        if measure == PROVIDER_GINI:
            return self._users.worth_showing(measure)
        return True

    def worth_comparing(self, measure: Measure) -> bool:
        is_the_same_for_all_models = measure.name in (CATALOGUE_SHARE.name, DEMAND_SHARE.name)
        return self.worth_showing(measure) and not is_the_same_for_all_models

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        if measure == USERS_NDCG:
            raise EvenhandError(
                f"{place}: that is the users' figure. Check it with {option('side', 'users')}, which in"
                " a file can be a [[check]] of its own."
            )

    def whole_column(self, measure: Measure, cells: Cells) -> Any:
        """Returns each group's share of the whole catalogue. That of exposure has the interval of `items`."""
        if measure.name != EXPOSURE_SHARE.name:
            return (cells[measure].total,)

        def share() -> Estimate:
            kept = self.select(f"subject_row, {key_columns(cells.partitions)}")
            groups = np.full(self.run.manifest.subjects, NOBODY)
            groups[np.asarray(kept["subject_row"])] = cells.locate(kept)
            shown = Shown.of(self.run.stored, self.model, parts=self.run.subjects.parts, groups=groups)
            return shown.bounded_exposure_share

        return self.run.remember(("exposure share", self.model.file, self.condition, cells.partitions), share)

    def summarise(self, cells: Cells) -> dict[str, Any]:
        all_users = count_cells(self._users, [], [NDCG])
        figures = estimates.with_limits(NDCG.name, estimates.estimate(self._users, all_users, NDCG))
        figures |= self._of_all_who_are_kept(cells.margin())
        figures |= estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
        figures[WORST_GROUP.name] = worst_group(self, cells)
        return figures | self._of_the_items_kept()

    def _of_the_items_kept(self) -> dict[str, float | None]:
        """A rule on the small sellers' coverage must not pass on that of the whole catalogue."""
        if not (self.question.where or self.question.withheld):
            return items.summarise(self.run.stored, self.model)
        parts = self.run.subjects.parts
        is_kept = np.isin(parts.subjects, self.select("subject_row")["subject_row"].to_numpy())
        return items.summarise_some(self.run.stored, self.model, np.unique(parts.items[is_kept]))

    def _as_summary(self, measure: Measure) -> Measure:
        """Returns a measure of groups as it is for all whom the filter keeps."""
        return replace(
            measure,
            form=Form.SUMMARY,
            value="",
            expected="",
            gap_in_tested=measure.name in self.trade_off,  # like a gap, it follows the measure that is named
            no_rule_because="" if self.question.where else OF_ALL_WITHOUT_A_FILTER,
        )

    def _of_all_who_are_kept(self, as_one: Cells) -> dict[str, Any]:
        """Returns their shares and ratios. A gate asks about these very subjects, so users are the sample."""
        exposure = np.array(self.whole_column(EXPOSURE_SHARE, as_one))
        figures = estimates.with_limits(EXPOSURE_SHARE.name, exposure)
        for share, ratio in ((CATALOGUE_SHARE, CATALOGUE_RATIO), (DEMAND_SHARE, DEMAND_RATIO)):
            yardstick = as_one[share].total
            figures |= estimates.with_limits(share.name, yardstick)
            figures |= estimates.with_limits(ratio.name, divide(exposure, yardstick))
        return figures


class ProviderExposure(Exposure):
    """A row for each provider, with the totals of its items."""

    noun = "provider"
    nouns = "providers"
    members_field = "providers"
    measures = PROVIDER_MEASURES

    def __init__(self, run: SideOfRun, question: Question) -> None:
        super().__init__(run, question)
        if unowned := int((run.subjects.parts.subjects == NOBODY).sum()):
            self._warn_of_scope(
                f"{counted(unowned, 'item has', 'items have')} no provider, and so no place in any group."
                " Shares are still of the whole catalogue."
            )
        if question.by and not question.where and run.manifest.subjects < 2 * question.min_size:
            self.warnings.append(
                f"With {counted(run.manifest.subjects, 'provider')}, no two groups can have"
                f" {question.min_size} each. Lower {option('min_size')}, or compare the providers' items with"
                f" {option('side', 'items')} and {option('by', PROVIDER)}."
            )


class ItemExposure(Exposure):
    """A row for each item, or for each of its categories. Those of one provider are not independent."""

    noun = "item"
    nouns = "items"
    members_field = "items"
    measures = ITEM_MEASURES

    def __init__(self, run: SideOfRun, question: Question) -> None:
        super().__init__(run, question)
        if self._has_a_row_for_each_category:
            self._warn_of_scope(
                "An item has a row for each category that it is in, and its exposure and demand are shared"
                " evenly among them."
            )
            if question.merge or question.binary or question.where:
                self.warnings.append("Where a group has several rows of one item, its coverage counts each.")
        has_providers = PROVIDER in RunFacts.of(run.manifest).facets
        if not has_providers or PROVIDER in self._grouped_by:
            self.unit = BY_ITEM
        elif self._has_few_providers and not self._grouped_by & self._of_whole_providers:
            self.unit = BY_ITEM
            self.warnings.append(
                f"With under {ENOUGH_PROVIDERS} providers here, the tests take items to be independent, so a"
                f" gap may be one between providers. {option('within', PROVIDER)} holds those alike."
            )

    @property
    def unit_noun(self) -> str:
        return "provider" if self.unit == BY_PROVIDER else self.noun

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        would_mislead = self.unit == BY_ITEM and attribute.name in self._of_whole_providers
        return super().is_tried_unasked(attribute) and not would_mislead

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        names = [attribute.name for attribute in attributes if attribute.name in self._of_whole_providers]
        if not names or self.unit != BY_ITEM or PROVIDER in self._grouped_by:
            return []
        return [
            f"All of a provider's items have the same {listing(names)}, so a gap by that rests on a few"
            f" providers, and is less sure than it looks here. Test it with {option('side', 'providers')}."
        ]

    @property
    def _has_few_providers(self) -> bool:
        return bool(
            self.totals(f"count(DISTINCT {BY_PROVIDER}) AS providers")["providers"] < ENOUGH_PROVIDERS
        )

    @property
    def _of_whole_providers(self) -> frozenset[str]:
        return self.run.subjects.of_whole_providers

    @cached_property
    def _grouped_by(self) -> set[str]:
        return {self.run.attribute(name, option("by")).name for name in self.question.by}
