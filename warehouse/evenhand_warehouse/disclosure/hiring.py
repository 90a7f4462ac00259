"""The tables of a hiring audit under New York City's Local Law 144: by sex, by race, and by both."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand_warehouse.disclosure.categories import (
    MIN_SHARE,
    TABLES,
    Shown,
    choose_shown,
    is_large,
    is_unknown,
)
from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.disclosure.sex_and_race import is_sex_or_race
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import best_off, comparable
from evenhand_warehouse.groups.table import GroupTable, asked_cells
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags

MAX_CELLS = 100
HIRING = option("template", "hiring")


@dataclass(frozen=True)
class Category:
    """One row of a table.

    Attributes:
        group: Whom it counts.
        applicants: How many rows they have. None if that would tell how they fared at an earlier stage.
        people: How many they are, if one can have several rows and the rows are told. Else None.
        figures: `selected`, and `selection_rate` and `impact_ratio` with their limits. Hidden ones are None.
        is_large: Whether it has enough of the applicants for a ratio.
        is_hidden: Whether its outcomes are hidden.
    """

    group: Group
    applicants: int | None
    people: int | None
    figures: dict[str, Any]
    is_large: bool
    is_hidden: bool


@dataclass(frozen=True)
class HiringTable:
    """One of the three tables.

    Attributes:
        attributes: What it is by.
        categories: Its rows.
        unknown: How many rows are in none of them. None if that would tell how a few fared before.
        reference: The category with the highest rate, of those that are large and shown.
        has_its_own_reference: Whether the group table of these attributes has another.
        people_recur: Whether one person can have several rows, each of which is an application.
    """

    attributes: tuple[str, ...]
    categories: list[Category]
    unknown: int | None
    reference: Group | None
    has_its_own_reference: bool
    people_recur: bool


def where_ratios_differ(table: GroupTable) -> list[str]:
    """Returns a note for a group table by sex or race, if the hiring tables have another reference."""
    outcomes = table.outcomes
    cells = table.cells
    measure = impact_ratio_among(outcomes.measures)
    if measure is None or measure.harm is None or outcomes.weight:
        return []
    if not (outcomes.are_independent or outcomes.people_recur):
        return []
    if not all(map(is_sex_or_race, cells.attributes)):
        return []
    if table.reference is not None or table.tested.name != outcomes.default_measure.name:
        return []
    tally = cells[measure]
    highest = estimates.highest(tally, is_large(cells, MIN_SHARE), cells.precedence)
    reference = table.compared.reference
    if highest is None or reference is None or tally.mean[highest] == tally.mean[reference]:
        return []
    upshot = "so their ratios differ from these" if len(table.compared.groups) else "so they do have ratios"
    return [
        f"A report's hiring-audit tables compare with {cells.group(highest).label}, {upshot}. They follow New"
        " York's rule, which takes the best rate of any category with 2% of the people."
    ]


def hiring_tables_by_stage(
    whole: Outcomes, min_people: int, *, all_categories: bool
) -> list[tuple[Outcomes, list[HiringTable]]]:
    """Returns the tables by sex, by race and by both: those of the whole, and then those of any stages.

    A category that one stage hides is hidden at the later ones, its size too, and in the whole.

    Args:
        whole: Everyone's outcomes, under a question that groups them by sex and race.
        min_people: The fewest people whose outcomes may be told.
        all_categories: Whether even a category with under 2% of the applicants has a ratio.

    Raises:
        EvenhandError: If the rule cannot be applied to this audit or question, or nothing can be shown.
    """
    measure = _favourable(whole)
    min_share = 0 if all_categories else MIN_SHARE
    hidden: dict[Group, Category] = {}
    may_count_the_unknown = [True] * len(TABLES)
    by_stage = []
    for stage in whole.stages:
        cells = _by_sex_and_race(stage)
        shown = choose_shown(
            stage,
            cells,
            measure,
            min_people=min_people,
            min_share=min_share,
            hidden_before=hidden,
            unknown_wanted=may_count_the_unknown,
        )
        tables = []
        for table, may_count in zip(
            _tables(stage, cells, shown, min_share), may_count_the_unknown, strict=True
        ):
            categories = _with_those_hidden_before(table, hidden, cells)
            tables.append(replace(table, categories=categories, unknown=table.unknown if may_count else None))
        for table in tables:
            hidden |= {category.group: category for category in table.categories if category.is_hidden}
        may_count_the_unknown = [of_table.the_unknown for of_table in shown]
        by_stage.append((stage, tables))

    cells = _by_sex_and_race(whole)
    shown = choose_shown(
        whole, cells, measure, min_people=min_people, min_share=min_share, hidden_before=hidden
    )
    views = [(whole, _tables(whole, cells, shown, min_share)), *by_stage]
    _require_a_category([table for _, tables in views for table in tables], min_people)
    return views


def _with_those_hidden_before(
    table: HiringTable, hidden: dict[Group, Category], cells: Cells
) -> list[Category]:
    """Lists a hidden category without its size, and even if nobody of it is left, which would tell."""
    categories = {category.group: category for category in table.categories}
    for group, category in hidden.items():
        if group.attributes == table.attributes:
            categories[group] = replace(category, applicants=None, people=None)
    labels = {partition.attribute.name: partition.labels for partition in cells.partitions}

    def place(category: Category) -> list[int]:
        return [labels[name].index(str(value)) for name, value in category.group.as_dict().items()]

    return sorted(categories.values(), key=place)


def _by_sex_and_race(outcomes: Outcomes) -> Cells:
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
    return cells


def _require_a_category(tables: list[HiringTable], min_people: int) -> None:
    if all(category.is_hidden for table in tables for category in table.categories):
        raise EvenhandError(f"{option('suppress', min_people)} would hide every category. Lower it.")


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
    if outcomes.unit and not outcomes.people_recur:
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
    if outcomes.question.controls:
        raise EvenhandError(
            f"{HIRING} holds only the law's tables, which have no controls. Leave out {option('controls')},"
            " or write the standard report, which has the gaps after them."
        )
    return measure


def _tables(outcomes: Outcomes, cells: Cells, shown: list[Shown], min_share: float) -> list[HiringTable]:
    measure = _favourable(outcomes)
    return [
        _table(outcomes, cells.margin(*positions), measure, shown=of_table.categories, min_share=min_share)
        for positions, of_table in zip(TABLES, shown, strict=True)
    ]


def _table(
    outcomes: Outcomes, cells: Cells, measure: Measure, *, shown: Flags, min_share: float
) -> HiringTable:
    tally = cells[measure]
    large = is_large(cells, min_share)
    unknown = is_unknown(cells)
    # Each has a row for the values and for either limit, and a column for each category.
    estimator = estimator_of(cells, measure)
    rates = np.array(estimator.estimate())
    ratios = np.array(
        estimates.ratios(estimator, large & shown, None, precedence=cells.precedence, looks=cells.looks)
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
            people=int(cells.members[index]) if outcomes.people_recur else None,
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
        people_recur=outcomes.people_recur,
    )
