"""The tables of a hiring audit under New York City's Local Law 144: by sex, by race, and by both."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.disclosure.overlapping import showable
from evenhand_warehouse.disclosure.totals import filtered_out
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.attributes import groupable_attributes
from evenhand_warehouse.groups.cells import Cells, Group, distinct_rows
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import best_off, comparable, unidentified
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable, asked_cells
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.estimator import Rates
from evenhand_warehouse.statistics.intervals import wilson
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.store.run import Run

MIN_SHARE = 0.02  # of all applicants, for a category to have a ratio
MAX_CELLS = 100
HIRING = option("template", "hiring")
WORDS_FOR_SEX = {"sex", "gender"}
WORDS_FOR_RACE = {"race", "ethnicity", "ethnic"}
TABLES = ((0,), (1,), (0, 1))  # the positions of each table's attributes

# How much a row is wanted where not all can be shown, from the most wanted down.
A_REFERENCE = 0
WORSE_BY_ONE_ATTRIBUTE = 1
WORSE_BY_BOTH = 2
ANY_OTHER = 3


@dataclass(frozen=True)
class Category:
    """One row of a table.

    Attributes:
        group: Whom it counts.
        applicants: How many they are.
        figures: `selected`, and `selection_rate` and `impact_ratio` with their limits. Hidden ones are None.
        is_large: Whether it has enough of the applicants for a ratio.
        is_hidden: Whether its outcomes are hidden.
    """

    group: Group
    applicants: int
    figures: dict[str, Any]
    is_large: bool
    is_hidden: bool


@dataclass(frozen=True)
class HiringTable:
    """One of the three tables.

    Attributes:
        attributes: What it is by.
        categories: Its rows.
        unknown: How many applicants are in none of them.
        reference: The category with the highest rate, of those that are large and shown.
        has_its_own_reference: Whether the group table of these attributes has another.
    """

    attributes: tuple[str, ...]
    categories: list[Category]
    unknown: int
    reference: Group | None
    has_its_own_reference: bool


def sex_and_race(run: Run) -> tuple[str, ...]:
    """Returns the attributes that are named as sex and race are, or none if there is any doubt."""
    names = [attribute.name for attribute in run.manifest.attributes]
    sexes = [name for name in names if _words_in(name) & WORDS_FOR_SEX]
    races = [name for name in names if _words_in(name) & WORDS_FOR_RACE]
    if len(sexes) == 1 and len(races) == 1:
        return sexes[0], races[0]
    return ()


def named_as_sex_or_race(run: Run) -> list[str]:
    """Returns every attribute that is named as one of those is and makes groups, those of sex first."""
    names = [attribute.name for attribute in groupable_attributes(run.manifest)]
    return [name for words in (WORDS_FOR_SEX, WORDS_FOR_RACE) for name in names if _words_in(name) & words]


def where_ratios_differ(table: GroupTable) -> list[str]:
    """Returns a note for a group table by sex or race, if the hiring tables have another reference."""
    outcomes = table.outcomes
    cells = table.cells
    measure = impact_ratio_among(outcomes.measures)
    if measure is None or measure.harm is None or outcomes.weight or not outcomes.are_independent:
        return []
    if not all(_words_in(name) & (WORDS_FOR_SEX | WORDS_FOR_RACE) for name in cells.attributes):
        return []
    if table.reference is not None or table.tested.name != outcomes.default_measure.name:
        return []
    tally = cells[measure]
    highest = estimates.highest(tally, _is_large(cells, MIN_SHARE), cells.precedence)
    reference = table.compared.reference
    if highest is None or reference is None or tally.mean[highest] == tally.mean[reference]:
        return []
    upshot = "so their ratios differ from these" if len(table.compared.groups) else "so they do have ratios"
    return [
        f"A report's hiring-audit tables compare with {cells.group(highest).label}, {upshot}. They follow New"
        " York's rule, which takes the best rate of any category with 2% of the people."
    ]


def hiring_tables(outcomes: Outcomes, min_people: int, *, all_categories: bool) -> list[HiringTable]:
    """Returns the tables by sex, by race and by both.

    Args:
        outcomes: Everyone's outcomes, under a question that groups them by sex and race.
        min_people: The fewest people whose outcomes may be told.
        all_categories: Whether even a category with under 2% of the applicants has a ratio.

    Raises:
        EvenhandError: If the rule cannot be applied to this audit or question, or nothing can be shown.
    """
    measure = _favourable(outcomes)
    cells = asked_cells(outcomes)
    if len(cells.attributes) != 2:
        names = listing(attribute.name for attribute in outcomes.run.manifest.attributes)
        raise EvenhandError(
            f"{HIRING} needs two attributes, sex and race. Group by those two, from: {names}."
        )
    if len(cells.sizes) > MAX_CELLS:
        raise EvenhandError(
            f"{HIRING}: there are over {MAX_CELLS} categories. Join some with {option('merge')}."
        )
    min_share = 0 if all_categories else MIN_SHARE
    margins = [cells.margin(*positions) for positions in TABLES]

    # The rows of all three tables are judged together, since one can be subtracted from another.
    rows = np.vstack([_cells_in_each_row(cells, positions) for positions in TABLES])
    known = ~np.concatenate([_is_unknown(margin) for margin in margins])
    urgency = np.concatenate([_urgency(margin, measure, min_share) for margin in margins])
    row_sizes = rows @ cells.sizes
    table_of_row = np.repeat(np.arange(len(margins)), [len(margin.sizes) for margin in margins])
    precedence = np.concatenate([margin.precedence for margin in margins])
    most_wanted_first = np.lexsort(
        (precedence, table_of_row, -row_sizes, urgency)
    )  # the last key counts first
    order = most_wanted_first[known[most_wanted_first]].tolist()
    rows, sizes, selected = _with_the_filtered_out(outcomes, rows, cells.sizes, cells[measure].total)
    shown = known & showable(
        rows,
        sizes=sizes,
        selected=selected,
        min_people=min_people,
        order=order,
        total_known=bool(outcomes.known_totals),
    )
    if not shown.any():
        raise EvenhandError(f"{option('suppress', min_people)} would hide every category. Lower it.")

    tables = []
    start = 0
    for margin in margins:
        end = start + len(margin.sizes)
        tables.append(_table(outcomes, margin, measure, shown=shown[start:end], min_share=min_share))
        start = end
    return tables


def _favourable(outcomes: Outcomes) -> Measure:
    """Returns the measure that counts the favourable outcome, or refuses what the rule cannot cover."""
    measure = impact_ratio_among(outcomes.measures)
    if outcomes.pool:
        raise EvenhandError(
            f"{HIRING} takes all applicants for one pool, and cannot allow for each {outcomes.pool_noun}"
            " having its own. Leave it out: the standard report sets each group against its pools."
        )
    if measure is None:
        raise EvenhandError(
            f"{HIRING} counts who is selected, and in this audit nobody is selected or passed over. Leave it"
            " out."
        )
    if measure.harm is None:
        raise EvenhandError(
            f"{HIRING} takes the selected to be those at the top. Give {option(outcomes.quota_option)} in"
            " place of a range."
        )
    if outcomes.unit:
        raise EvenhandError(
            f"{HIRING} counts each applicant once, and cannot allow for one who has several rows. Leave it"
            " out: the standard report does allow for that."
        )
    if outcomes.weight:
        raise EvenhandError(
            f"{HIRING} counts each applicant once. Build the audit without {option('weight')}."
        )
    if outcomes.question.reference or outcomes.question.within:
        raise EvenhandError(
            f"{HIRING} compares with the most selected category. Leave out {option('reference')} and"
            f" {option('within')}."
        )
    return measure


def _words_in(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", name.lower()))


def _is_unknown(cells: Cells) -> Flags:
    return cells.incomplete | unidentified(cells)


def _is_large(cells: Cells, min_share: float) -> Flags:
    """Returns which categories have a ratio. The rule goes by a share, and knows no minimum number."""
    shares = cells.sizes / cells.sizes.sum()
    return np.asarray(~_is_unknown(cells) & (shares >= min_share))


def _cells_in_each_row(cells: Cells, positions: tuple[int, ...]) -> Flags:
    """Returns, for each row of the table by these attributes, which of the cells it adds up."""
    categories, row_of_each_cell = distinct_rows(cells.codes[:, list(positions)])
    return np.asarray(row_of_each_cell == np.arange(len(categories))[:, np.newaxis])


def _urgency(cells: Cells, measure: Measure, min_share: float) -> Floats:
    """Returns how much each row of one table is wanted. The lowest number comes first.

    First come the references, which every ratio needs. Then come the categories that are under four fifths
    of theirs, by their rates.
    """
    rates = cells[measure].total / cells.sizes
    large = _is_large(cells, min_share)
    highest = estimates.highest(cells[measure], large)
    best_rate = 0 if highest is None else rates[highest]
    worse = WORSE_BY_ONE_ATTRIBUTE if len(cells.attributes) == 1 else WORSE_BY_BOTH
    urgency = np.full(len(rates), float(ANY_OTHER))
    fares_worse = large & (rates < LARGE_RATIO * best_rate)
    urgency[fares_worse] = worse + rates[fares_worse]
    urgency[large & (rates == best_rate)] = A_REFERENCE
    return urgency


def _with_the_filtered_out(
    outcomes: Outcomes, rows: Flags, sizes: Floats, selected: Floats
) -> tuple[Flags, Floats, Floats]:
    """Adds a cell that is in no row, for those whom the filter leaves out but a known total counts."""
    outside = filtered_out(outcomes)
    if not outside.rows:
        return rows, sizes, selected
    positives = outside.totals[outcomes.known_totals[0]]
    favoured = outside.rows - positives if outcomes.adverse else positives
    in_no_row = np.zeros((len(rows), 1), bool)
    return np.hstack([rows, in_no_row]), np.append(sizes, outside.rows), np.append(selected, favoured)


def _table(
    outcomes: Outcomes, cells: Cells, measure: Measure, *, shown: Flags, min_share: float
) -> HiringTable:
    tally = cells[measure]
    large = _is_large(cells, min_share)
    unknown = _is_unknown(cells)
    # Each has a row for the values and for either limit, and a column for each category.
    rates = np.array(wilson(tally))
    ratios = np.array(
        estimates.ratios(Rates(tally), large & shown, None, precedence=cells.precedence, looks=cells.looks)
    )
    ratios[:, ~large] = np.nan

    categories = []
    for index in np.flatnonzero(~unknown).tolist():
        figures = {
            "selected": int(tally.total[index]),
            **estimates.with_limits("selection_rate", rates[:, index]),
            **estimates.with_limits("impact_ratio", ratios[:, index]),
        }
        if not shown[index]:
            figures = dict.fromkeys(figures)
        category = Category(
            group=cells.group(index),
            applicants=int(cells.sizes[index]),
            figures=figures,
            is_large=bool(large[index]),
            is_hidden=not shown[index],
        )
        categories.append(category)

    highest = estimates.highest(tally, large & shown, cells.precedence)
    # The group table's reference is sought among those shown, or the note on it would tell of the hidden.
    rate = outcomes.default_measure
    surest = best_off(cells, rate, comparable(cells, rate, outcomes.question.min_size) & (shown | unknown))
    references_differ = (
        highest is not None and surest is not None and tally.mean[highest] != tally.mean[surest]
    )
    return HiringTable(
        attributes=cells.attributes,
        categories=categories,
        unknown=int(cells.sizes[unknown].sum()),
        reference=None if highest is None else cells.group(highest),
        has_its_own_reference=bool(references_differ),
    )
