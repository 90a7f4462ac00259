"""The gaps in some tables that a reader must be told of, and each one in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from evenhand_dashboard.report.adverse_impact.analysis import Look
from evenhand_dashboard.report.words import capitalised, those
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.impact_ratio import is_under_four_fifths
from evenhand_warehouse.groups.parting_ways import USUAL_MARK
from evenhand_warehouse.groups.table import GroupRow
from evenhand_warehouse.measures.adverse_impact import FISHER_P, SHORTFALL, Z
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.comparison import ADJUSTED_P_VALUE, ADJUSTED_RATIO, P_VALUE, RATIO
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.wording import p_is

FARED_WORSE = "fared worse than"


class Evidence(IntEnum):
    """What speaks for a gap, from the strongest down."""

    BEYOND_CHANCE = 0
    LIKE_WITH_LIKE = 1  # beyond chance only among those who are alike
    TAKEN_ALONE = 2  # beyond chance only before the other comparisons are allowed for
    FOUR_FIFTHS = 3
    NONE = 4


@dataclass(frozen=True)
class Gap:
    """One group against the reference of its table. Either may be the one that fares worse."""

    look: Look
    row: GroupRow
    reference: GroupRow

    @property
    def fields(self) -> dict[str, Any]:
        return self.row.fields

    @property
    def evidence(self) -> Evidence:
        if self.fields["significant"]:
            return Evidence.BEYOND_CHANCE
        if _is_small(self.fields.get(ADJUSTED_P_VALUE.name)):
            return Evidence.LIKE_WITH_LIKE
        if _is_small(self.fields["comparison_p_value"]) or _is_small(self.fields[FISHER_P.name]):
            return Evidence.TAKEN_ALONE
        if abs(self.fields[Z.name] or 0) >= USUAL_MARK:
            return Evidence.TAKEN_ALONE
        if self._is_under_four_fifths(self.row) or self._puts_the_reference_under:
            return Evidence.FOUR_FIFTHS
        return Evidence.NONE

    @property
    def is_beyond_chance(self) -> bool:
        return self.evidence <= Evidence.LIKE_WITH_LIKE

    @property
    def worse_off(self) -> GroupRow:
        """The side that fares worse in the comparison that the evidence is from."""
        difference = self.fields["difference"]
        if self.evidence is Evidence.LIKE_WITH_LIKE:
            difference = self.fields["adjusted_difference"]
        if self.look.table.tested.merit(difference) > 0:
            return self.reference
        return self.row

    @property
    def better_off(self) -> GroupRow:
        return self.row if self.worse_off is self.reference else self.reference

    @property
    def who(self) -> str:
        """Those who fare worse, within a sentence."""
        return those(self.look.outcomes, self.worse_off.group)

    def _rates(self, *, with_its_stage: bool) -> str:
        """Returns the sentence that has both sides' figures."""
        outcomes = self.look.outcomes
        words = outcomes.rate_words(outcomes.tested)
        assert words
        sentence = (
            f"{those(outcomes, self.row.group)} {words.outcome} at a rate of {self._rate(self.row)}, and"
            f" {those(outcomes, self.reference.group)} at {self._rate(self.reference)}"
        )
        if self.fields[RATIO.name] is not None:
            sentence += f": a ratio of {RATIO.show_with_limits(self.fields)}"
        if with_its_stage and outcomes.stage_words:
            return f"{outcomes.stage_words}, {sentence}."
        return f"{capitalised(sentence)}."

    def in_full(self, *, with_its_stage: bool = True) -> str:
        rates = self._rates(with_its_stage=with_its_stage)
        return sentences.paragraph(
            [rates, self._four_fifths(), self._chance(), self._shortfall(), self._like_with_like()]
        )

    def in_brief(self, link: str = "against") -> str:
        """Returns who fares worse, than whom and where, for a list. `link` stands between the two."""
        others = those(self.look.outcomes, self.better_off.group)
        brief = f"{self.who} {link} {others} {self.look.place}".strip()
        stratified = self.look.table.stratified
        if stratified is None or not self.is_beyond_chance:
            return brief
        among = f"among those with {sentences.the_same(*stratified.attributes)}"
        if self.evidence is Evidence.LIKE_WITH_LIKE:
            return f"{brief} (only {among})"
        if not _is_small(self.fields[ADJUSTED_P_VALUE.name]):
            return f"{brief} (not established {among})"
        if self._reverses:
            return f"{brief} (but they fared better {among})"
        return brief

    def with_its_rates(self) -> str:
        """Returns a clause for a gap that there is no room to tell in full."""
        clause = self.in_brief(FARED_WORSE)
        if self.evidence is Evidence.LIKE_WITH_LIKE:  # the overall rates need not show it
            return clause
        rate = self.look.table.tested
        worse, better = (rate.show(row.fields[rate.name]) for row in (self.worse_off, self.better_off))
        return f"{clause}, at {worse} against {better}"

    @property
    def _reverses(self) -> bool:
        return bool(self.fields["adjusted_difference"] * self.fields["difference"] < 0)

    def _is_under_four_fifths(self, row: GroupRow) -> bool:
        ratio = self.look.impact_ratio(row.group)
        return ratio is not None and bool(is_under_four_fifths(ratio))

    @property
    def _puts_the_reference_under(self) -> bool:
        return self.look.impact_ratio(self.row.group) == 1 and self._is_under_four_fifths(self.reference)

    def _rate(self, row: GroupRow) -> str:
        rate = self.look.table.tested
        counts = f"{row.fields['selected']:,} of {row.fields['size']:,}"
        if self.look.outcomes.member:
            counts += f" {self.look.outcomes.row_nouns}"
        return f"{rate.show(row.fields[rate.name])} ({counts})"

    def _four_fifths(self) -> str:
        look = self.look
        ratio = look.impact_ratio(self.worse_off.group)
        if ratio is None or self.evidence is Evidence.LIKE_WITH_LIKE:
            return ""
        verdict = "below" if is_under_four_fifths(ratio) else "not below"
        if self.worse_off is self.row and look.ratio_is_the_impact_ratio(self.row):
            return f"That is {verdict} the four-fifths guideline."
        rate = "best rate of the favourable outcome" if look.outcomes.adverse else "best rate"
        if self._another_is_best:
            rate += f" (that of {those(look.outcomes, look.best)})"
        sentence = (
            f"{capitalised(self.who)} had {IMPACT_RATIO.show(ratio)} of the {rate}, which is {verdict} the"
            " four-fifths guideline."
        )
        if self.better_off is self.row and self._is_under_four_fifths(self.row):
            its_ratio = IMPACT_RATIO.show(look.impact_ratio(self.row.group))
            sentence += (
                f" {capitalised(those(look.outcomes, self.row.group))} are below it too, at {its_ratio}."
            )
        return sentence

    @property
    def _another_is_best(self) -> bool:
        return self.look.impact_ratio(self.better_off.group) not in (1, None)

    def _chance(self) -> str:
        figures = p_is(self.fields[P_VALUE.name])
        if self.look.allows_for_others:
            figures += ", allowing for the other comparisons"
        if self.fields[Z.name] is not None:
            figures = f"{Z.show(abs(self.fields[Z.name])).removeprefix('+')} standard deviations; {figures}"
        exact_p = self.fields[FISHER_P.name]

        gap = "The gap"
        if self._another_is_best:  # three groups have been named by now
            gap += f" with {those(self.look.outcomes, self.better_off.group)}"
        if self.fields["significant"]:
            sentence = f"{gap} is unlikely to be chance ({figures})."
            if exact_p is not None and not _is_small(exact_p):
                sentence += f" By Fisher's more cautious test it could be ({p_is(exact_p)})."
            return sentence
        sentence = f"{gap} could be chance ({figures})."
        if _is_small(exact_p):
            sentence += f" Taken alone, it is statistically significant (exact test, {p_is(exact_p)})."
        elif _is_small(alone := self.fields["comparison_p_value"]):
            sentence += f" Taken alone, it is statistically significant by the mid-p test ({p_is(alone)})"
            if exact_p is not None:
                sentence += f", but not by Fisher's more cautious one ({p_is(exact_p)})"
            sentence += "."
        elif abs(self.fields[Z.name] or 0) >= USUAL_MARK:
            sentence += " Standard deviations overstate a gap where counts are small."
        return sentence

    def _shortfall(self) -> str:
        shortfall = self.fields[SHORTFALL.name]
        if not shortfall or self.evidence is not Evidence.BEYOND_CHANCE:
            return ""
        outcomes = self.look.outcomes
        counted = outcomes.row_nouns if outcomes.member else outcomes.nouns
        # Whatever one side has over an even share, the other lacks.
        size = SHORTFALL.show(abs(shortfall))
        return f"The shortfall for {self.who} is {size} {counted}."

    def _like_with_like(self) -> str:
        stratified = self.look.table.stratified
        if stratified is None:
            return ""
        among = f"Among those with {sentences.the_same(*stratified.attributes)}"
        p_value = self.fields[ADJUSTED_P_VALUE.name]
        if p_value is None:
            return f"{among}, too few can be compared to say whether a gap remains."
        gap = "a gap remains"
        if self.fields[ADJUSTED_RATIO.name] is not None:
            gap = f"the ratio is {ADJUSTED_RATIO.show_with_limits(self.fields)}"
        elif not _is_small(p_value):
            gap = "there is no clear gap"
        if not _is_small(p_value):
            return f"{among}, {gap}, which could be chance ({p_is(p_value)})."
        if self._reverses:
            gap += ", the other way round"
        return f"{among}, {gap}, which is unlikely to be chance ({p_is(p_value)})."


def comparisons(look: Look) -> list[Gap]:
    """Returns each group of a table that was tested against its reference."""
    if look.reference is None:
        return []
    return [Gap(look, row, look.reference) for row in look.tested_rows]


def gaps_in(looks: Sequence[Look]) -> list[Gap]:
    """Returns the gaps that something speaks for: the surest first, and a stage's before the whole's."""

    def order(gap: Gap) -> tuple[Evidence, bool, bool, float]:
        is_of_the_whole = gap.look.outcomes.stage is None
        return gap.evidence, is_of_the_whole, gap.worse_off is gap.reference, -abs(gap.fields[Z.name] or 0)

    gaps = [gap for look in looks for gap in comparisons(look) if gap.evidence is not Evidence.NONE]
    return sorted(gaps, key=order)


def furthest_limit(look: Look) -> float | None:
    """Returns the worst ratio that any interval in a table reaches, or None if no gap is ruled out."""
    end = "high" if look.outcomes.adverse else "low"
    limits = [row.fields[f"{RATIO.name}_{end}"] for row in look.tested_rows]
    if not all(limits) or math.inf in limits:
        return None
    return float(max(limits) if look.outcomes.adverse else min(limits))


def ruled_out(look: Look) -> str:
    """Says how large a gap a table without a finding still allows."""
    limit = furthest_limit(look)
    if limit is None:
        return "No size of gap is ruled out."
    side = "above" if look.outcomes.adverse else "below"
    return f"A real gap is still possible: the intervals rule out only a ratio {side} {RATIO.show(limit)}."


def _is_small(p_value: float | None) -> bool:
    return p_value is not None and p_value < ALPHA
