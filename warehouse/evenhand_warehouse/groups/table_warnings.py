"""What a reader must know before trusting a group table."""

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import unidentified
from evenhand_warehouse.groups.sentences import reference_of
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted, p_is

MAX_UNEVEN_GROUPS = 3


def about_the_groups(outcomes: Outcomes, cells: Cells) -> list[str]:
    return [
        *outcomes.warnings,
        *outcomes.caveats([partition.attribute for partition in cells.partitions]),
        *(partition.note for partition in cells.partitions if partition.note),
        *_set_aside(outcomes, cells),
        *_thin(outcomes, cells),
    ]


def about_the_strata(
    outcomes: Outcomes, crude: Compared, stratified: Stratified, alike: LikeWithLike
) -> list[str]:
    cells, attributes, warnings = crude.cells, listing(stratified.attributes), []
    if unmatched := int((cells[crude.measure].count[crude.groups] - alike.matched).sum()):
        warnings.append(
            f"{counted(unmatched, outcomes.noun, outcomes.nouns)} cannot be compared with members of the"
            f" reference group who have the same {attributes}, and the like-with-like figures leave them out."
        )
    turned = alike.compared.contrast.significant & (crude.pair.gap * alike.compared.pair.gap < 0)
    if turned.any():
        groups = _labels(cells, crude.groups[turned], 5)
        warnings.append(f"Among those with the same {attributes}, the gap reverses for: {groups}.")

    uneven = sorted(np.flatnonzero(alike.uneven).tolist(), key=lambda place: alike.homogeneity_p[place])
    for place in uneven[:MAX_UNEVEN_GROUPS]:
        warnings.append(
            f"The gap for {outcomes.nouns} with {cells.group(int(crude.groups[place])).description} is not"
            f" the same in every {attributes} ({p_is(alike.homogeneity_p[place])}), so their like-with-like"
            f" figure is an average that can hide it.{_extreme_strata(outcomes, stratified, alike, place)}"
        )
    if more := uneven[MAX_UNEVEN_GROUPS:]:
        warnings.append(
            f"The gap also varies with {attributes} for: {_labels(cells, crude.groups[more], 5)}."
        )
    return warnings


def _set_aside(outcomes: Outcomes, cells: Cells) -> list[str]:
    least, warnings = outcomes.question.min_size, []
    kinds = {f"fewer than {least} members": cells.sizes < least, "a missing value": cells.incomplete}
    for kind, groups in kinds.items():
        if groups.any():
            members = counted(int(cells.sizes[groups].sum()), outcomes.noun, outcomes.nouns)
            warnings.append(
                f"{counted(int(groups.sum()), 'group has', 'groups have')} {kind} ({members}): shown, but"
                " never the reference, a headline gap or a finding."
            )
    unknown = np.flatnonzero(unidentified(cells) & cells.eligible(least))
    if len(unknown) and outcomes.question.reference is None:
        warnings.append(
            f"Not taken as the reference, for want of a known answer: {_labels(cells, unknown, 3)}. Such a"
            " group is still compared, and counts in the summary's gaps."
        )
    return warnings


def _thin(outcomes: Outcomes, cells: Cells) -> list[str]:
    least, warnings = outcomes.question.min_size, []
    for measure in outcomes.finding_measures:
        counts = cells[measure].count
        thin = np.flatnonzero(cells.eligible(least) & (counts > 0) & (counts < least))
        if measure.form is Form.RATE and len(thin):
            warnings.append(
                f"The {measure.words} rests on fewer than {least} {outcomes.nouns} in"
                f" {_labels(cells, thin, 3)}, so go by its interval."
            )
    return warnings


def _extreme_strata(outcomes: Outcomes, stratified: Stratified, alike: LikeWithLike, place: int) -> str:
    """Names the strata that depart most from the common gap, one on each side."""
    strata, private_under = alike.strata, outcomes.question.private_under
    may_be_named = np.minimum(strata.own.count, strata.other.count) >= private_under
    entries = np.flatnonzero((strata.comparison == place) & may_be_named)
    if len(entries) < 2:
        return ""
    departures = alike.agreement.departure[entries]
    ends = entries[departures.argmin()], entries[departures.argmax()]
    lower, higher = (stratified.name_of(int(strata.stratum[entry])).description for entry in ends)
    measure = alike.compared.measure
    if private_under > 1:  # with figures, the remaining strata could be found by subtraction
        return f" Their {measure.words} compares lowest in {lower}, and highest in {higher}."
    low, high = (
        f"{measure.show(float(strata.own.mean[entry]))} against"
        f" {measure.show(float(strata.other.mean[entry]))}"
        for entry in ends
    )
    others = f"for those with {reference_of(alike.compared)}"
    return f" In {lower} their {measure.words} is {low} {others}, and in {higher} it is {high}."


def _labels(cells: Cells, groups: Integers, most: int) -> str:
    return listing((cells.group(int(group)).label for group in groups), most)
