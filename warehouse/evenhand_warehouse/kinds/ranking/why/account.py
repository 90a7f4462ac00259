"""What accounts for a gap in a ranking: the figures, and the conclusion that every surface gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from evenhand_warehouse.groups.sentences import paragraph
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import cut_offs, flows
from evenhand_warehouse.kinds.ranking.why.exhibit import DoesNotHoldError
from evenhand_warehouse.kinds.ranking.why.links import Degrees, Partners, counts_the_top
from evenhand_warehouse.why import conclusion
from evenhand_warehouse.why.conclusion import CAUTION, CONTROLS, Claim, Conclusion
from evenhand_warehouse.why.controls import Control, Controls, Effect, controls_of
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.wording import counted, percent, rounded

T = TypeVar("T")

# The names of the figures that a ranking's claims rest on.
CUT_OFFS = "cut-offs"
DEGREES = "degrees"
PARTNERS = "partners"
SCORE_SOURCES = "score-sources"

MOST_OF_THE_TOP = 0.75
CLEARLY_FEWER = 0.8
ABOUT_THE_SAME = 0.9
CAUTION_ON_LINKS = (
    "“Goes with” is not “is caused by”, and does not make a gap fair: having fewer links may itself come of"
    " discrimination."
)


@dataclass(frozen=True)
class Account:
    """The figures behind one gap. Those of the graph are None where they do not hold."""

    selection: Selection
    gap: Gap
    degrees: Degrees | None
    partners: Partners | None
    controls: Controls

    @classmethod
    def of(cls, selection: Selection, gap: Gap) -> Self:
        degrees = _if_it_holds(lambda: Degrees.of(selection, gap))
        all_degrees = [attribute.name for attribute in selection.run.manifest.attributes if attribute.derived]
        return cls(
            selection=selection,
            gap=gap,
            degrees=degrees,
            partners=_if_it_holds(lambda: Partners.of(selection, gap)),
            controls=controls_of(gap, first=[degrees.held] if degrees else [], leaving_out=all_degrees),
        )

    def conclusion(self) -> Conclusion:
        """Says what the gap goes with. Of one that could be chance it tells no story."""
        general = conclusion.conclude(self.gap, self.controls)
        if self.gap.could_be_chance:
            return replace(general, claims=[*general.claims, *self._at_other_cut_offs()])
        of_the_graph = [
            Claim(self._where_its_score_comes_from(), SCORE_SOURCES),
            Claim(self._whom_it_links_with(), PARTNERS),
        ]
        of_the_graph = [claim for claim in of_the_graph if claim.sentence]
        if self.degrees is None:
            return replace(general, claims=[*general.claims, *of_the_graph])

        [by_degree] = [control for control in self.controls.singles if control.held == self.degrees.held]
        others = [control for control in self.controls.singles if control is not by_degree]
        claims = [
            Claim(self._how_many_links(self.degrees), DEGREES),
            self._with_as_many_links(self.degrees, by_degree),
            *of_the_graph,
            *self._of_other_attributes(replace(self.controls, singles=others)),
        ]
        headline = self._headline_on_links(self.degrees, by_degree)
        if headline:
            return Conclusion(headline, self.gap, claims, CAUTION_ON_LINKS)
        if self.controls.with_effect(Effect.NARROWS, Effect.REVERSES):
            return Conclusion(general.headline, self.gap, claims, CAUTION)
        return Conclusion(general.headline, self.gap, claims)

    def _at_other_cut_offs(self) -> list[Claim]:
        [curve] = cut_offs.curves(self.selection, self.gap.table.cells, [self.gap.row])
        scarce = curve.outside(-1)
        if not scarce:
            return []
        sentence = (
            "Beside all the other groups together, this group has fewer places at the top than chance would"
            f" give it, at these cut-offs: {scarce}."
        )
        return [Claim(sentence, CUT_OFFS)]

    def _headline_on_links(self, degrees: Degrees, by_degree: Control) -> str:
        """Returns a headline for a group with fewer links, where like with like can give no share."""
        entry = self._entry_to_the_top(degrees)
        is_untold = by_degree.effect in (Effect.TOO_FEW, Effect.SETTLES)
        if not is_untold or entry is None or self.gap.difference[0] > 0:
            return ""
        floor, _, own, other = entry
        if own >= CLEARLY_FEWER * other or not degrees.links_help(self.gap, floor):
            return ""
        if degrees.score_ratios:
            whole, left = degrees.score_ratios
            if whole < CLEARLY_FEWER and left >= ABOUT_THE_SAME:
                return (
                    "The gap goes with having fewer links: on average, this group scores about as well as"
                    f" {_those_it_is_set_against(self.gap)} with as many."
                )
        return "The gap goes at least in part with having fewer links."

    def _entry_to_the_top(self, degrees: Degrees) -> tuple[int, float, float, float] | None:
        """Returns the highest floor of a band that most of the top reach, and who reaches it.

        Those are the shares of the top, of the group and of the reference. None if the top needs no links.
        """
        if not counts_the_top(self.selection, self.gap):
            return None
        for place in reversed(range(1, len(degrees.bands))):
            reaching = degrees.bands[place:]
            of_the_top = sum(band.share_of_total for band in reaching)
            if of_the_top >= MOST_OF_THE_TOP:
                own = sum(band.own.share for band in reaching)
                other = sum(band.other.share for band in reaching)
                return degrees.floors[place], of_the_top, own, other
        return None

    def _how_many_links(self, degrees: Degrees) -> str:
        own_mean, other_mean = map(rounded, degrees.means)
        verb = "receive" if RunFacts.of(self.selection.run.manifest).directed else "have"
        parts = [
            f"On average this group's members {verb} {own_mean} links,"
            f" and those of the reference group {other_mean}."
        ]
        if entry := self._entry_to_the_top(degrees):
            floor, of_the_top, own, other = entry
            the_top = self.selection.name
            if self.selection.question.where:
                the_top = f"those in {the_top} that the filter keeps"
            parts.append(
                f"Of {the_top}, {percent(of_the_top)} {verb} at least {counted(floor, 'link')}:"
                f" so do {percent(own)} of this group, and {percent(other)} of the reference group."
            )
        return paragraph(parts)

    def _with_as_many_links(self, degrees: Degrees, by_degree: Control) -> Claim:
        if by_degree.effect is Effect.SETTLES:
            settles = "Nodes with the same number of links nearly always fare alike."
            return Claim(paragraph([settles, mean_score_sentence(self.gap, degrees)]), DEGREES)
        if by_degree.effect is not Effect.TOO_FEW:
            return Claim(conclusion.what_is_left(by_degree), CONTROLS)
        too_few = "The two groups overlap too little in links to tell how much of the gap would be left."
        return Claim(paragraph([too_few, mean_score_sentence(self.gap, degrees)]), DEGREES)

    def _where_its_score_comes_from(self) -> str:
        if not self.selection.facts.flow:
            return ""
        sources = flows.score_sources(self.selection, self.gap.table.cells).records[self.gap.row]
        if sources["score_share"] is None:
            return ""
        label = self.selection.model.label
        if sources["from_own_group"] is None:
            return f"This group gets no score at all from {label}."
        from_others = max(sources["from_others"], 0)  # it is a difference, which rounding can put under 0
        subject = "This group"
        if self.selection.question.where:
            subject = "Counting only those that the filter keeps, this group"
        sentence = (
            f"{subject} is {percent(sources['node_share'])} of the nodes, and holds"
            f" {percent(sources['score_share'])} of the score of {label}. Of that,"
            f" {percent(sources['from_own_group'])} is passed on by its own members, {percent(from_others)}"
            " by others"
        )
        if sources["from_restarts"] > 0:
            sentence += f", and {percent(sources['from_restarts'])} is given without any link"
        return f"{sentence}."

    def _whom_it_links_with(self) -> str:
        partners = self.partners
        row = self.gap.row
        if partners is None or math.isnan(partners.outgoing[row]):
            return ""
        leaning = {
            1: "The group leans toward linking within itself",
            0: "The group shows no clear leaning toward or away from linking within itself",
            -1: "The group leans away from linking within itself",
        }[partners.leaning(row)]
        by_weight = "by weight, " if partners.weighted else ""
        parts = [
            f"{leaning}: {by_weight}{percent(partners.outgoing[row])} of its links stay inside, where random"
            f" mixing would give {percent(partners.outgoing_at_random[row])}."
        ]
        groups = self.gap.table.rows
        if len(groups) > 2 and np.nansum(partners.incoming) > 0:
            largest = int(partners.incoming.argmax())
            if largest == row:
                source = "its own members"
            elif largest == len(groups):
                source = "nodes that the filter leaves out"
            else:
                source = f"“{groups[largest].group.label}”"
            share = percent(partners.incoming[largest])
            parts.append(f"The largest share of links to it, {share}, is from {source}.")
        return paragraph(parts)

    def _of_other_attributes(self, others: Controls) -> list[Claim]:
        """Returns claims on the nodes' own attributes, where one changes the gap or was asked about."""
        telling = [*others.with_effect(Effect.REVERSES, Effect.NARROWS)[:1], *others.asked_about()]
        sentences = dict.fromkeys(conclusion.what_is_left(control) for control in telling)
        return [Claim(sentence, CONTROLS) for sentence in sentences]


def _those_it_is_set_against(gap: Gap) -> str:
    return "all other nodes" if gap.table.reference is None else "nodes of the reference group"


def mean_score_sentence(gap: Gap, degrees: Degrees) -> str:
    """Returns a sentence on the group's mean score among nodes of like degree, if that can be told."""
    if degrees.score_ratios is None:
        return ""
    whole, left = degrees.score_ratios
    others = _those_it_is_set_against(gap)
    return (
        f"This group's mean score is {whole:.2f} times that of {others}, and {left:.2f} times among nodes"
        " with the same number of links."
    )


def conclude(selection: Selection, table: GroupTable) -> Conclusion:
    """Returns the conclusion on the group that comes off worst."""
    gap = Gap.of(table)
    if gap is None:
        return conclusion.without_a_gap(table)
    return Account.of(selection, gap).conclusion()


def _if_it_holds(work_out: Callable[[], T]) -> T | None:
    try:
        return work_out()
    except DoesNotHoldError:
        return None
