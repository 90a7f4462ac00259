"""Sentences on where a gap is widest, and on an attribute that matters but accounts for none of it.

A report that hides anyone gives no stratum's figures, since the others could be found by subtraction.
"""

import math

from evenhand_warehouse.groups.sentences import the_same
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.why.controls import Control
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.standing_out import GapAt
from evenhand_warehouse.wording import p_is


def wider_among(control: Control) -> str:
    """Returns those among whom an uneven gap is most clearly wider, as in "people with job “nurse”"."""
    uneven = control.uneven
    assert uneven
    wider = uneven.highest if control.gap.difference[0] > 0 else uneven.lowest
    return f"{control.gap.outcomes.nouns} with {wider.stratum.description}"


def where_it_is_uneven(control: Control) -> str:
    gap = control.gap
    uneven = control.uneven
    assert uneven
    return (
        f"The gap is not the same for every {control.held.name} ({p_is(uneven.p_adjusted)}). Set against the"
        f" reference's, this group's {gap.measure.words} is lower with {_at(gap, uneven.lowest)} than with"
        f" {_at(gap, uneven.highest)}."
    )


def matters_but_accounts_for_nothing(control: Control) -> str:
    gap = control.gap
    bearing = control.bearing
    assert bearing
    figures = ""
    if _may_give_figures(gap):
        highest, lowest = map(gap.measure.show, bearing.figures)
        figures = f" ({highest} against {lowest})"
    at_least = math.floor(10 * bearing.at_least) / 10
    difference = gap.measure.as_difference()
    left = f"difference is {difference.show(control.left[0])}, against {difference.show(gap.difference[0])}"
    if gap.is_relative:
        left = f"ratio is {RATIO.show(control.ratio_left[0])}, against {RATIO.show(gap.ratio[0])}"
    return (
        f"The outcome goes strongly with {control.held.topic}: those with {bearing.highest.description} have"
        f" at least {at_least:,g} times the {gap.measure.words} of those with"
        f" {bearing.lowest.description}{figures}. But that accounts for no clear part of the gap between the"
        f" two groups. Among those with {the_same(control.held.name)} the {left} as a whole."
    )


def _at(gap: Gap, there: GapAt) -> str:
    if not _may_give_figures(gap):
        return there.stratum.description
    own, other = gap.measure.show(there.own), gap.measure.show(there.other)
    return f"{there.stratum.description} ({own} against {other})"


def _may_give_figures(gap: Gap) -> bool:
    return gap.outcomes.question.private_under <= 1
