"""Formats the table of every stratum, with what keeps the worst of thousands from reading as a finding."""

from collections.abc import Sequence

import numpy as np

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.adverse_impact import favourable_count
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.each_stratum import FISHER_P_ADJUSTED, EachStratum
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.tables.adverse_impact import measured_column
from evenhand_warehouse.tables.table import Cell, Column, Note, Table
from evenhand_warehouse.wording import counted

TITLE = "Strata, worst first"
VERDICT_MEANING = (
    "Whether the exact test still finds more than chance once the number of strata and groups is allowed for"
    " (Holm's method), and that of any stages."
)


def rows_for_people(strata: EachStratum) -> Integers:
    """Returns the cells that have the reference beside them, worst first."""
    return strata.worst_first[strata.is_compared[strata.worst_first]]


def format_strata(strata: EachStratum, max_rows: int | None = None, *, first_row: int = 0) -> Table | None:
    """Returns a row for each group beside the reference in each stratum, the largest shortfall first.

    It is None unless the table is of decisions and compares some groups. It may have no rows, and then its
    conclusions say why. Those are always of all the strata.

    Args:
        strata: The figures. For a report, rows that would give people away are left out.
        max_rows: How many rows to format, or None for all. `rows_for_people` has them all.
        first_row: The place of the first among those, from 0.
    """
    table = strata.table
    if table.adverse_impact is None or not len(table.compared.groups):
        return None
    cells = rows_for_people(strata)[first_row:][:max_rows]
    names = [strata.names(int(cell)) for cell in cells]
    counts = strata.stratified.cells[favourable_count(strata.measure)]
    reference_counts = counts.map(strata.of_the_reference)
    held_alike = " · ".join(strata.stratified.attributes)
    grouped_by = " · ".join(table.cells.attributes)
    columns = [
        Column("stratum", held_alike, [_values(at) for _, at in names], short_name=held_alike),
        Column("group", grouped_by, [_values(group) for group, _ in names], short_name=grouped_by),
        Column(
            "favourable",
            "Favourable, group",
            _so_many_of(counts.total[cells].tolist(), counts.count[cells].tolist()),
            "How many of the group had the favourable outcome in this stratum, out of all who are in it.",
        ),
        Column(
            "reference_favourable",
            "Favourable, reference",
            _so_many_of(reference_counts.total[cells].tolist(), reference_counts.count[cells].tolist()),
            "The same for the reference group.",
        ),
        _measured(strata, cells, declared.SHORTFALL),
        _measured(strata, cells, declared.FISHER_P),
        _verdicts(strata, cells),
    ]
    note = (
        f"Each row sets a group beside {table.outcomes.nouns} with {sentences.reference_of(table.compared)}"
        " in one stratum, and counts those with the favourable outcome. The largest shortfall is first."
    )
    if table.cells.weight:
        note += " The counts are of rows, and the shortfall and the test go by their weights."
    conclusions = [_what_carries_information(strata), _what_the_worst_show(strata), _what_is_hidden(strata)]
    return Table(
        columns,
        [Note(sentences.at_its_stage(table.outcomes, note))],
        [sentence for sentence in conclusions if sentence],
    )


def _values(group: Group) -> Cell:
    """The heading names the attributes, so a cell has only their values."""
    return Cell(group, " · ".join(shortened(value or MISSING) for value in group.values))


def _so_many_of(yeses: Sequence[float], sizes: Sequence[float]) -> list[Cell]:
    return [Cell(yes / size, f"{yes:,.0f} of {size:,.0f}") for yes, size in zip(yeses, sizes, strict=True)]


def _measured(strata: EachStratum, cells: Integers, measure: Measure) -> Column:
    values = strata.figures[measure.name][cells].tolist()
    return measured_column(measure, [Cell(value, measure.show(value)) for value in values])


def _verdicts(strata: EachStratum, cells: Integers) -> Column:
    p_values = strata.figures[FISHER_P_ADJUSTED][cells].tolist()
    verdicts = []
    for p_value, is_informative in zip(p_values, strata.is_informative[cells], strict=True):
        if not is_informative:
            verdicts.append(Cell(p_value, "no information"))
        elif p_value < ALPHA:
            verdicts.append(Cell(p_value, "more than chance", stands_out=True))
        else:
            verdicts.append(Cell(p_value, "could be chance"))
    return Column("allowing_for_all", "Allowing for all the strata", verdicts, VERDICT_MEANING)


def _what_carries_information(strata: EachStratum) -> str:
    stratified = strata.stratified
    stratum = stratified.stratum
    sizes = np.bincount(stratum, stratified.cells.sizes)
    is_informative = np.bincount(stratum, strata.is_informative) > 0
    all_strata = counted(len(sizes), "stratum", "strata")
    if is_informative.all():
        return ""
    people = strata.table.outcomes.rows_in_words(int(sizes[~is_informative].sum()))
    if stratified.private_under > 1:  # how many had one outcome alike could tell of a few
        people = ""
    uninformative = int((~is_informative).sum())
    unmatched = int((np.bincount(stratum, strata.is_compared) == 0).sum())
    counts = {
        "no group meets the reference": unmatched,
        "all who are compared had the same outcome": uninformative - unmatched,
    }
    reasons = [f"in {count:,} {reason}" for reason, count in counts.items() if count]
    if len(reasons) == 1:
        reasons = [f"{max(counts, key=counts.__getitem__)} there"]
    how_many = f"{uninformative:,} ({people})" if people else f"{uninformative:,}"
    verb = "carries" if uninformative == 1 else "carry"
    return f"Of {all_strata}, {how_many} {verb} no information: {', and '.join(reasons)}."


def _what_the_worst_show(strata: EachStratum) -> str:
    comparisons = int(strata.is_informative.sum())
    shown = rows_for_people(strata)
    if comparisons < 2 or not len(shown):
        return ""
    by_luck = f"Among {comparisons:,} comparisons, some will look bad by luck alone."
    # A count of the hidden strata that stand out would tell of their people.
    standing_out = shown[strata.figures[FISHER_P_ADJUSTED][shown] < ALPHA]
    of_those = " of those shown" if len(shown) < strata.is_compared.sum() else ""
    if len(standing_out):
        shortfalls = int((strata.figures[declared.SHORTFALL.name][standing_out] > 0).sum())
        counts = {"shortfall": shortfalls, "surplus": len(standing_out) - shortfalls}
        plurals = {"shortfall": "shortfalls", "surplus": "surpluses"}
        found = " and ".join(counted(count, noun, plurals[noun]) for noun, count in counts.items() if count)
        are = "is" if len(standing_out) == 1 else "are"
        return f"{by_luck} Allowing for that, {found}{of_those} {are} more than chance."
    return (
        f"{by_luck} Allowing for that, none{of_those} is more than chance by itself, so the first rows are"
        " places to look, not findings. Go by the pooled figures."
    )


def _what_is_hidden(strata: EachStratum) -> str:
    hidden = int(strata.is_compared.sum()) - len(rows_for_people(strata))
    if not hidden:
        return ""
    return (
        f"Not shown: {counted(hidden, 'row')} with under {strata.stratified.private_under} people on a side,"
        " or from which theirs could be worked out. The pooled figures count them."
    )
