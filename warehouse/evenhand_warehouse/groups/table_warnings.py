"""What a reader must know before trusting a group table."""

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimators import estimator_of, members_who_count
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.people import by_people
from evenhand_warehouse.groups.reference import unidentified
from evenhand_warehouse.groups.sentences import reference_of, the_same
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted, p_is, rounded

MAX_UNEVEN_GROUPS = 3
MIN_MIXING = 0.75
MIN_PEOPLE_TO_OUTWEIGH = 8  # among fewer, anyone can have a quarter of the rows


def about_the_groups(outcomes: Outcomes, cells: Cells) -> list[str]:
    """Returns the warnings of any table of these groups, the kind's own first."""
    return [
        *outcomes.warnings,
        *outcomes.caveats([partition.attribute for partition in cells.partitions]),
        *(partition.note for partition in cells.partitions if partition.note),
        *about_single_groups(outcomes, cells),
    ]


def about_single_groups(outcomes: Outcomes, cells: Cells) -> list[str]:
    """Returns those of them that have no bearing on a figure of everyone together."""
    return [
        *_set_aside(outcomes, cells),
        *_not_the_reference(outcomes, cells),
        *_thin_rates(outcomes, cells),
        *_mostly_one_person(outcomes, cells),
        *_unmixed_pools(outcomes, cells),
    ]


def about_the_reference(outcomes: Outcomes, compared: Compared) -> list[str]:
    """Warns if groups are set against a reference from another kind of pool, which they never meet."""
    cells = compared.cells
    of_pools = [position for position, name in enumerate(cells.attributes) if name in outcomes.of_pools]
    of_members = [name for name in cells.attributes if name not in outcomes.of_pools]
    if compared.reference is None or not of_pools or not of_members:
        return []
    kinds = cells.codes[:, of_pools]
    elsewhere = int((kinds[compared.groups] != kinds[compared.reference]).any(axis=1).sum())
    if not elsewhere:
        return []
    reference = cells.group(compared.reference)
    its_kind = [option("where", f"{cells.attributes[at]}={reference.values[at]}") for at in of_pools]
    within = option("within", ",".join(cells.attributes[at] for at in of_pools))
    return [
        f"The reference, {reference.label}, is in other {outcomes.pool_nouns} than {elsewhere:,} of the"
        f" {counted(len(compared.groups), 'group')} compared with it, so their ratios are not of"
        f" {outcomes.nouns} who competed. To compare inside one kind of {outcomes.pool_noun}, give"
        f" {option('by', ','.join(of_members))} with {' and '.join(its_kind)}. For an average over the"
        f" kinds, give it with {within}."
    ]


def about_the_strata(
    outcomes: Outcomes, *, crude: Compared, stratified: Stratified, alike: LikeWithLike
) -> list[str]:
    """Returns the warnings of a like-with-like comparison. `crude` is the same one without strata."""
    same = the_same(*stratified.attributes)
    warnings = []
    unmatched = int((crude.cells[crude.measure].count[crude.groups] - alike.matched)[~alike.hidden].sum())
    if unmatched:
        warnings.append(
            f"{outcomes.rows_in_words(unmatched)} cannot be compared with members of the"
            f" reference group who have {same}, and the like-with-like figures leave them out."
        )
    if alike.hidden.any():
        groups = _labels(crude.cells, crude.groups[alike.hidden], 5)
        warnings.append(
            f"The like-with-like figures would tell of a few people, and are hidden, for: {groups}."
        )
    reverses = alike.compared.contrast.significant & (crude.pair.gap * alike.compared.pair.gap < 0)
    if reverses.any():
        groups = _labels(crude.cells, crude.groups[reverses], 5)
        warnings.append(f"Among those with {same}, the gap reverses for: {groups}.")
    return warnings + uneven_gaps(outcomes, stratified, alike)


def _set_aside(outcomes: Outcomes, cells: Cells) -> list[str]:
    min_size = outcomes.question.min_size
    groups_by_reason = {
        f"fewer than {min_size} members": cells.members < min_size,
        "a missing value": cells.incomplete,
    }
    warnings = []
    for reason, groups in groups_by_reason.items():
        if groups.any():
            members = outcomes.rows_in_words(int(cells.sizes[groups].sum()))
            warnings.append(
                f"{counted(int(groups.sum()), 'group has', 'groups have')} {reason} ({members}): shown, but"
                " never the reference, a headline gap or a finding."
            )
    return warnings


def _not_the_reference(outcomes: Outcomes, cells: Cells) -> list[str]:
    unknown = np.flatnonzero(unidentified(cells) & cells.eligible(outcomes.question.min_size))
    if not len(unknown) or outcomes.question.reference is not None:
        return []
    return [
        f"Not taken as the reference, for want of a known answer: {_labels(cells, unknown, 3)}. Such a"
        " group is still compared, and counts in the summary's gaps."
    ]


def _thin_rates(outcomes: Outcomes, cells: Cells) -> list[str]:
    """Warns of large groups that have few members who count toward a rate, or who have an amount."""
    min_size = outcomes.question.min_size
    warnings = []
    for measure in outcomes.finding_measures:
        counts = members_who_count(cells, measure)
        thin = np.flatnonzero(cells.eligible(min_size) & (counts > 0) & (counts < min_size))
        is_an_amount = measure.form is Form.MEAN and measure.decimals is not None
        if (measure.form is Form.RATE or is_an_amount) and len(thin):
            warnings.append(
                f"The {measure.words} rests on fewer than {min_size} {outcomes.nouns} in"
                f" {_labels(cells, thin, 3)}, so go by its interval."
            )
    return warnings


def _mostly_one_person(outcomes: Outcomes, cells: Cells) -> list[str]:
    """Warns of groups whose interval is far wider than their number of people would lead one to expect."""
    if not cells.people_recur:
        return []
    people = by_people(cells, outcomes.tested)
    has_many = cells.eligible(outcomes.question.min_size) & (people.people >= MIN_PEOPLE_TO_OUTWEIGH)
    outweighed = np.flatnonzero(has_many & (people.largest_share > 1 / 4))
    if not len(outweighed):
        return []
    return [
        f"Over a quarter of the {outcomes.tested.words} rests on one {outcomes.noun} in"
        f" {_labels(cells, outweighed, 3)}, so little can be shown there. Check that one id does not"
        f" stand for many {outcomes.nouns}."
    ]


def _unmixed_pools(outcomes: Outcomes, cells: Cells) -> list[str]:
    """Warns of groups that seldom or never compete with others, as pools then hide how they are treated."""
    goes_by_the_pool = outcomes.tested.expected and not outcomes.tested.among
    if not outcomes.has_whole_pools or not goes_by_the_pool or len(cells.sizes) < 2:
        return []
    estimator = estimator_of(cells, outcomes.tested)
    eligible = cells.eligible(outcomes.question.min_size)
    warnings = []
    untested = np.flatnonzero(eligible & ~estimator.can_be_compared)
    if len(untested):
        warnings.append(
            "Not compared, since every order of their pools would give them the same, as when they meet no"
            f" other group there, or all are tied: {_labels(cells, untested, 5)}."
        )
    diluted = np.flatnonzero(eligible & estimator.can_be_compared & (estimator.mixing < MIN_MIXING))
    if len(diluted):
        warnings.append(
            f"These groups are mostly in pools with their own members: {_labels(cells, diluted, 5)}. That"
            " pulls their figures toward 1, so the gap between those who do compete may be about"
            f" {rounded(1 / estimator.mixing[diluted].min(), 2)} times as large as it looks."
        )
    return warnings


def uneven_gaps(outcomes: Outcomes, stratified: Stratified, alike: LikeWithLike) -> list[str]:
    """Warns of the groups whose gap differs between strata, the clearest first."""
    compared = alike.compared
    attributes = listing(stratified.attributes)
    p_values = alike.homogeneity_p
    places = sorted(np.flatnonzero(alike.uneven).tolist(), key=lambda place: p_values[place])
    warnings = []
    for place in places[:MAX_UNEVEN_GROUPS]:
        warning = (
            f"The gap for {outcomes.nouns} with {compared.group(place).description} is not the same in every"
            f" {attributes} ({p_is(p_values[place])}), so their like-with-like figure is an average that can"
            " hide it."
        )
        if extremes := _extreme_strata(stratified, alike, place):
            warning += f" {extremes}"
        warnings.append(warning)
    if the_rest := places[MAX_UNEVEN_GROUPS:]:
        groups = _labels(compared.cells, compared.groups[the_rest], 5)
        warnings.append(f"The gap also varies with {attributes} for: {groups}.")
    return warnings


def _extreme_strata(stratified: Stratified, alike: LikeWithLike, place: int) -> str:
    """Names the strata that depart most from a group's common gap, one on each side."""
    strata = alike.strata
    measure = alike.compared.measure
    may_be_named = np.minimum(strata.own.count, strata.other.count) >= stratified.private_under
    assert alike.compared.reference is not None
    for row in (int(alike.compared.groups[place]), alike.compared.reference):
        may_be_named &= stratified.members_by_stratum(row)[strata.stratum] >= stratified.private_under
    entries = np.flatnonzero((strata.comparison == place) & may_be_named)
    if len(entries) < 2:
        return ""
    departures = alike.agreement.departure[entries]
    lowest = int(entries[departures.argmin()])
    highest = int(entries[departures.argmax()])

    def name(entry: int) -> str:
        return stratified.name_of(int(strata.stratum[entry])).description

    def values(entry: int) -> str:
        value = measure.show(float(strata.own.mean[entry]))
        return f"{value} against {measure.show(float(strata.other.mean[entry]))}"

    if stratified.private_under > 1:  # with figures, the remaining strata could be found by subtraction
        return f"Their {measure.words} compares lowest in {name(lowest)}, and highest in {name(highest)}."
    return (
        f"In {name(lowest)} their {measure.words} is {values(lowest)} for those with"
        f" {reference_of(alike.compared)}, and in {name(highest)} it is {values(highest)}."
    )


def _labels(cells: Cells, groups: Integers, max_named: int) -> str:
    return listing((cells.group(int(group)).label for group in groups), max_named)
