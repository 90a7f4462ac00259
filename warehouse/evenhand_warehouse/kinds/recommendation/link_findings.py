"""What an audit of links says beyond the measure tested: who gets suggested, and from which group."""

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.kinds.recommendation.link_measures import (
    EXPOSURE,
    OWN_GROUP_EXCESS,
    OWN_GROUP_FRIENDS,
)
from evenhand_warehouse.kinds.recommendation.own_group import OwnGroup, own_group
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.wording import counted, p_is

SMALL_EXCESS = 0.05  # as a share of the friends inside the group, and of those outside it


def of_exposure(outcomes: Outcomes, cells: Cells) -> list[Finding]:
    """Says who gets suggested where the engine's findings, which tell only of gaps, may say nothing."""
    if outcomes.tested == EXPOSURE:
        return []
    question = outcomes.question
    compared = Compared.of(
        cells, EXPOSURE, min_size=question.min_size, named=named_reference(cells, question)
    )
    if not compared.tested.any():
        return []
    if compared.contrast.significant.any():
        least_p = float(np.nanmin(compared.contrast.p_adjusted))
        sentence = (
            f"Who gets suggested: taken alone, a gap in exposure is more than chance ({p_is(least_p)}). Here"
            " it is held to a stricter level, as one of several measures."
            f" {option('measure', EXPOSURE.name)} tests it alone."
        )
    else:
        sentence = (
            f"Who gets suggested: no group's {sentences.is_worse_than_the_reference(outcomes, compared)}. The"
            " average person's is 1."
            f" {sentences.what_is_ruled_out(compared).removesuffix(sentences.ONE_SIDED)}"
        )
    return [Finding(sentence.strip(), Strength.REMARK, Topic.GAP, measure=EXPOSURE)]


def of_own_groups(outcomes: Outcomes, cells: Cells) -> list[Finding]:
    """Returns one for each group whose suggestions stay within it more, or less, than its friendships do."""
    figures, _ = own_group(outcomes, cells)
    tested = np.flatnonzero(~np.isnan(figures.p_adjusted))
    if not len(tested):
        sentence = (
            "Too few people have friends and suggestions in known groups to tell if suggestions stay in one."
        )
        return [Finding(sentence, Strength.REMARK, Topic.CHANGE)] if cells.partitions else []

    surest_first = sorted(tested.tolist(), key=lambda row: -figures.excess.low[row])
    findings = [
        _finding(outcomes, cells, figures, row) for row in surest_first if figures.p_adjusted[row] < ALPHA
    ]
    if not (figures.excess.low[tested] > 0).any():
        most = OWN_GROUP_EXCESS.show(float(figures.excess.high[tested].max()))
        parts = [
            "No group's suggestions stay within it more than its friendships do, beyond chance.",
            f"With 95% confidence, no group that was tested has an own-group excess above {most}.",
            _not_like_with_like(outcomes),
        ]
        findings.append(Finding(sentences.paragraph(parts), Strength.REMARK, Topic.CHANGE))
    return findings


def _finding(outcomes: Outcomes, cells: Cells, figures: OwnGroup, row: int) -> Finding:
    group = cells.group(row)
    suggestions = float(figures.suggestions.value[row])
    friends = float(figures.friends.value[row])
    excess = sentences.at(figures.excess, row)
    p_adjusted = float(figures.p_adjusted[row])
    is_small = abs(suggestions - friends) < SMALL_EXCESS * min(friends, 1 - friends)
    strength = Strength.SMALL if is_small else Strength.HEADLINE

    members = counted(int(figures.people[row]), outcomes.noun, outcomes.nouns)
    gist = (
        f"Suggestions to {members} with {group.description} stay within that group"
        f" {'more' if suggestions > friends else 'less'} than their friendships do: on average"
        f" {OWN_GROUP_FRIENDS.show(suggestions)} of a person's suggestions are in it, against"
        f" {OWN_GROUP_FRIENDS.show(friends)} of their friends, a difference of"
        f" {OWN_GROUP_EXCESS.show_estimate(*excess)}."
    )
    return Finding(
        sentences.paragraph([gist, verdict(outcomes, strength, p_adjusted), _not_like_with_like(outcomes)]),
        strength,
        Topic.CHANGE,
        group=group,
        figures={
            "size": float(figures.people[row]),
            "value": suggestions,
            "other_side": friends,
            "p_adjusted": p_adjusted,
        },
        gist=gist,
    )


def _not_like_with_like(outcomes: Outcomes) -> str:
    if not outcomes.question.within:
        return ""
    return f"This takes no account of {listing(outcomes.question.within)}."
