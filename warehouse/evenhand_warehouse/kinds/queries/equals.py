"""Comparisons among equally relevant candidates: whether a gap remains there, and how much they can show."""

from collections.abc import Sequence

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.table_warnings import MIN_MIXING
from evenhand_warehouse.kinds.queries.measures import EXPOSURE_FOR_RELEVANCE
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.measures.declaration import NOISE, Measure
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.wording import percent

MIN_SHARE_WITH_PEERS = 0.8
MIN_MIXING_TO_TELL = 0.2
CANNOT_TELL = "Too few of them meet an equally relevant candidate to tell whether relevance accounts for it."


def whether_it_remains(results: Places, cells: Cells, measure: Measure, group: int) -> str:
    """Returns a sentence on a group's gap to its reference, once relevance is held equal.

    Args:
        results: The candidates, who must have relevance.
        cells: The groups.
        measure: The one on which the gap was found.
        group: The group's row in the cells.
    """
    question = results.question
    named = None
    if cells.partitions == results.partitions_by(results.asked_attributes):
        named = named_reference(cells, question)
    overall = Compared.of(cells, measure, min_size=question.min_size, named=named)
    if overall.reference is None or group not in overall.groups:
        return ""
    is_the_group = overall.groups == group
    gap = overall.pair.gap[is_the_group][0]

    if EXPOSURE_FOR_RELEVANCE not in cells.measures:
        cells = count_cells(results, cells.partitions, [EXPOSURE_FOR_RELEVANCE])
    mixing = estimator_of(cells, EXPOSURE_FOR_RELEVANCE).mixing[[group, overall.reference]].min()
    if not mixing >= MIN_MIXING_TO_TELL:
        return CANNOT_TELL
    alike = Compared.of(cells, EXPOSURE_FOR_RELEVANCE, min_size=question.min_size, named=overall.reference)
    places = np.flatnonzero((alike.groups == group) & alike.tested)
    among = f"Among candidates of {'about ' if results.facts.grades_are_cut else ''}equal relevance"
    if not len(places):
        values = cells[EXPOSURE_FOR_RELEVANCE].mean[[group, overall.reference]]
        if (np.abs(values - 1) < NOISE).all():
            return f"{among} there is no gap in exposure."
        return CANNOT_TELL

    place = int(places[0])
    ratio = sentences.ratio_of(alike, place) or sentences.difference_of(alike, place)
    if not alike.contrast.significant[place]:
        _, low, high = sentences.at(alike.ratio, place)
        sentence = f"{among}, no gap in exposure is shown: {ratio}."
        if not _rules_out_most_of(overall.ratio.value[is_the_group][0], low=low, high=high, mixing=mixing):
            sentence = (
                f"{among}, the gap in exposure is too uncertain to tell whether relevance accounts for this"
                f" one: {ratio}."
            )
        if mixing < MIN_MIXING:
            sentence += " Their equals are often in their own group, which pulls that toward parity."
        return sentence
    if EXPOSURE_FOR_RELEVANCE in results.finding_measures:
        # Its own finding gives an interval, which allows for more tests and so would not match.
        ratio = f"a ratio of {RATIO.show(float(alike.ratio.value[place]))}"
    if gap * alike.pair.gap[place] < 0:
        return f"{among}, the gap in exposure goes the other way: {ratio}."
    return f"{among}, a gap in exposure remains: {ratio}."


def _rules_out_most_of(ratio: float, *, low: float, high: float, mixing: float) -> bool:
    """Returns whether the limits of a ratio among equals leave room for under half of an overall ratio's gap.

    The limits are first set as far from 1 as they may be, since a figure shows only `mixing` of a gap.
    """
    if ratio < 1:
        return bool(1 - low < mixing * (1 - ratio) / 2)
    return bool(1 - 1 / high < mixing * (1 - 1 / ratio) / 2)


def warnings(results: Places, attributes: Sequence[Attribute]) -> list[str]:
    """Returns what to know when the measure tested is one among equals."""
    measure = results.tested
    found = []
    if results.facts.grades_are_cut:
        found.append(
            f"Relevance has many values, so it is cut into {results.facts.grades:,} grades, and candidates in"
            " one grade count as equally relevant. A slight gap may be due to what differs inside a grade."
        )
    with_peers = results.totals("count(peers) AS rows")["rows"]
    if with_peers < MIN_SHARE_WITH_PEERS * results.size:
        found.append(
            f"Only {percent(with_peers / results.size)} of the rows have an equally relevant candidate in"
            f" their pool. The {measure.words} leaves out the rest."
        )
    cells = count_cells(results, results.partitions_by(attributes), [measure])
    mixing = estimator_of(cells, measure).mixing
    diluted = np.flatnonzero(cells.eligible(results.question.min_size) & (mixing < MIN_MIXING))
    if len(diluted):
        labels = listing((cells.group(int(group)).label for group in diluted), 5)
        least = mixing[diluted].min()
        effect = "so even a large gap may not show"
        if least >= MIN_MIXING_TO_TELL:
            effect = f"so a gap may be up to {1 / least:.1f} times as large as it looks"
        found.append(
            f"Sets of equally relevant candidates are small, or mostly of one group, for: {labels}. That"
            f" pulls their {measure.words} toward 1, {effect}."
        )
    return found
