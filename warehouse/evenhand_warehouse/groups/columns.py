"""Which measures the group table shows to people, and whom it compares with.

It shows one comparison. The fields that compare with anyone else are for programs.
"""

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.controls.controlled import Controlled
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure


def shown(table: GroupTable) -> list[Measure]:
    """Returns the counts, then the measure tested with its comparison, then the other measures."""
    counts = []
    others = []
    for measure in table.outcomes.measures:
        if measure.name == table.tested.name or measure.form is Form.RATIO:
            continue
        if not table.outcomes.worth_showing(measure):
            continue
        if measure.form is Form.COUNT:
            counts.append(measure)
        else:
            others.append(measure)
    leading = [*counts, table.tested, *comparing(table)]
    if table.like_with_like or table.controlled:  # beside it, only the columns that it is to be read against
        return leading
    return leading + others


def comparing(table: GroupTable) -> list[Measure]:
    """Returns the columns that set a group against the reference."""
    tested = table.tested
    overall = [comparison.difference_in(tested), comparison.P_VALUE]
    like_with_like = [comparison.adjusted_difference_in(tested), comparison.ADJUSTED_P_VALUE]
    if tested.form is Form.RELATIVE:  # one ratio less another tells a reader nothing more
        overall[0] = comparison.RATIO
        like_with_like[0] = comparison.ADJUSTED_RATIO
    elif sentences.goes_by_ratio(tested):
        overall.insert(0, comparison.RATIO)
        like_with_like.insert(0, comparison.ADJUSTED_RATIO)
    if table.like_with_like:
        return overall + like_with_like
    if table.controlled:
        return _before_and_after(overall, table.controlled)
    return overall


def _before_and_after(overall: list[Measure], controlled: Controlled) -> list[Measure]:
    """A ratio is shown on both sides or on neither. A fit of logs is one of ratios, so it has them."""
    after = controlled.measures
    if comparison.RATIO in overall:
        return overall + after
    if controlled.log:
        return [comparison.RATIO, *overall, *after]
    return overall + [measure for measure in after if measure != comparison.RATIO_AFTER_CONTROLS]


def explanation(table: GroupTable) -> str:
    """Says whom the groups are compared with, and why."""
    compared = table.compared
    if compared.reference is None or not len(compared.groups):
        return "No two groups can be compared. Intervals are 95%."
    reference = f"{table.outcomes.nouns} with {sentences.reference_of(compared)}"
    parts = [
        f"Each group's {compared.measure.words} is compared with that of {reference},"
        f" {_why_the_reference(table)}."
    ]
    if table.outcomes.shares_ties and compared.measure.value != table.tested.value:
        parts.append("The comparison shares out tied places, so it goes by the expected count.")
    if table.stratified:
        same = sentences.the_same(*table.stratified.attributes)
        parts.append(f"Like with like compares only those with {same}.")
    parts.append("Intervals are 95%.")
    all_groups = f"all {compared.family.groups:,} groups"
    if table.cells.looks > 1:
        of_groups = f"{all_groups}, at " if len(compared.groups) > 1 else ""
        stages = len(table.outcomes.stage_names)
        parts.append(f"The comparisons allow for chance among {of_groups}the {stages} stages and the whole.")
    elif len(compared.groups) > 1:
        parts.append(f"The comparisons allow for chance among {all_groups}.")
    return " ".join(parts)


def about_the_controls(table: GroupTable) -> list[str]:
    """Says what any figures after controls are, whom they rest on, and how well the controls fit."""
    if table.controlled is None or not len(table.compared.groups):
        return []
    return [sentences.paragraph([*table.controlled.basis, table.controlled.method])]


def _why_the_reference(table: GroupTable) -> str:
    if table.reference is not None:
        return "the chosen reference"
    if table.compared.measure.harm is None:
        return "the largest group"
    return "the group with the best result that we can be sure of"
