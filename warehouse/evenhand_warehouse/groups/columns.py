"""The group table as people read it: which columns it has, and what they compare with.

It shows one comparison. The fields that compare with anyone else are for programs.
"""

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure


def shown(table: GroupTable) -> list[Measure]:
    """The counts, then the measure tested with its comparison, then the other measures."""
    outcomes, tested = table.outcomes, table.tested
    others = [
        measure
        for measure in outcomes.measures
        if measure.name != tested.name and measure.form is not Form.RATIO and outcomes.worth_showing(measure)
    ]
    counts = [measure for measure in others if measure.form is Form.COUNT]
    if table.like_with_like:  # beside it, only the columns that it is to be read against
        return [*counts, tested, *comparing(table)]
    return [*counts, tested, *comparing(table), *(measure for measure in others if measure not in counts)]


def comparing(table: GroupTable) -> list[Measure]:
    """The columns that set a group against the reference."""
    tested = table.tested
    ratio = [comparison.RATIO] if sentences.goes_by_ratio(tested) else []
    columns = [*ratio, comparison.difference_in(tested), comparison.P_VALUE]
    if table.like_with_like:
        columns += [comparison.ADJUSTED_RATIO] if ratio else []
        columns += [comparison.adjusted_difference_in(tested), comparison.ADJUSTED_P_VALUE]
    return columns


def cell(table: GroupTable, row: GroupRow, column: Measure) -> tuple[str, str]:
    """A figure, and its interval if it has one."""
    if row.is_reference and column in (compared := comparing(table)):
        return "reference" if column == compared[0] else "", ""
    low, high = (row.fields.get(column.name + end) for end in ("_low", "_high"))
    return column.show(row.fields[column.name]), column.show_limits(low, high)


def explanation(table: GroupTable) -> str:
    """Whom the groups are compared with, and why."""
    compared, outcomes = table.compared, table.outcomes
    if compared.reference is None or not len(compared.groups):
        return "No two groups can be compared. Intervals are 95%."
    reference = f"{outcomes.nouns} with {sentences.reference_of(compared)}"
    said = [f"Each group's {compared.measure.words} is compared with that of {reference}{_why(table)}."]
    if outcomes.shares_ties and compared.measure.value != table.tested.value:
        said.append("The comparison shares out tied places, so it goes by the expected count.")
    if table.stratified:
        said.append(
            f"Like with like compares only those with the same {listing(table.stratified.attributes)}."
        )
    said.append("Intervals are 95%.")
    if len(compared.groups) > 1:
        said.append(f"The comparisons allow for chance among all {compared.family.groups:,} groups.")
    return " ".join(said)


def _why(table: GroupTable) -> str:
    if table.reference is not None:
        return ", the chosen reference"
    if table.compared.measure.harm is None:
        return ", the largest group"
    return ", the group with the best result that we can be sure of"
