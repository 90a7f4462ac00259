"""The tables of a hiring audit under New York City's Local Law 144: by sex, by race, and by both."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.disclosure.one_table import beyond_the_filter
from evenhand_warehouse.disclosure.overlapping import showable
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group, distinct_rows
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import best_off, comparable, unidentified
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable, asked_cells
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import wilson
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.store.run import Run

LEAST_SHARE = 0.02
MAX_CELLS = 100
PLACE = option("template", "hiring")
USUAL = ({"sex", "gender"}, {"race", "ethnicity", "ethnic"})


@dataclass(frozen=True)
class HiringTable:
    attributes: tuple[str, ...]
    rows: dict[Group, dict[str, Any]]
    unknown: int
    reference: Group | None
    lost: list[Group]  # hidden, though they would have a ratio
    differs: bool  # the other tables of these groups have another reference


def sex_and_race(run: Run) -> tuple[str, ...]:
    """The attributes with those names, if there is no doubt."""
    names = [attribute.name for attribute in run.manifest.attributes]
    found = [[name for name in names if usual & _words_in(name)] for usual in USUAL]
    return tuple(each[0] for each in found) if all(len(each) == 1 for each in found) else ()


def where_ratios_differ(table: GroupTable) -> list[str]:
    """For a table by sex or race: that the hiring tables have another reference, if they do."""
    outcomes, cells, reference = table.outcomes, table.cells, table.compared.reference
    measure = impact_ratio_among(outcomes.measures)
    by_sex_or_race = all(_words_in(name) & set.union(*USUAL) for name in cells.attributes)
    is_same_question = table.reference is None and table.tested.name == outcomes.default_measure.name
    if not (measure and measure.harm and by_sex_or_race and is_same_question) or outcomes.weight:
        return []
    highest = estimates.highest(cells[measure], _with_a_ratio(cells, LEAST_SHARE))
    if highest is None or reference is None or cells[measure].mean[highest] == cells[measure].mean[reference]:
        return []
    upshot = "so their ratios differ from these" if len(table.compared.groups) else "so they do have ratios"
    return [
        f"A report's hiring-audit tables compare with {cells.group(highest).label}, {upshot}. They follow New"
        " York's rule, which takes the best rate of any category with 2% of the people."
    ]


def hiring_tables(outcomes: Outcomes, least: int, *, all_categories: bool) -> list[HiringTable]:
    """`least` is the size under which outcomes are hidden. `all_categories` sets the 2% rule aside."""
    least_share = 0 if all_categories else LEAST_SHARE
    measure, cells = _favourable(outcomes), asked_cells(outcomes)
    if len(cells.attributes) != 2:
        raise EvenhandError(
            f"{PLACE} needs two attributes, sex and race. Group by those two, from:"
            f" {listing(a.name for a in outcomes.run.manifest.attributes)}."
        )
    if len(cells.sizes) > MAX_CELLS:
        raise EvenhandError(
            f"{PLACE}: there are over {MAX_CELLS} categories. Join some with {option('merge')}."
        )
    margins = [(0,), (1,), (0, 1)]
    parts = [cells.margin(*positions) for positions in margins]
    members = [distinct_rows(cells.codes[:, list(positions)])[1] for positions in margins]
    rows = np.vstack([each == np.arange(each.max() + 1)[:, None] for each in members])
    known = ~np.concatenate([_unknown(part) for part in parts])
    rates = rows @ cells[measure].total / (rows @ cells.sizes)
    highest = [estimates.highest(part[measure], _with_a_ratio(part, least_share)) for part in parts]
    best = np.concatenate(
        [
            np.full(len(p.sizes), 0 if n is None else p[measure].mean[n])
            for p, n in zip(parts, highest, strict=True)
        ]
    )
    large = np.concatenate([_with_a_ratio(part, least_share) for part in parts])
    # First the references, which every ratio needs, and then the categories that fare much worse: those of
    # sex or race alone before those of both.
    worse = rates + (np.arange(len(rates)) >= len(rates) - len(cells.sizes))
    urgency = np.where(large & (rates == best), -1, np.where(large & (rates < LARGE_RATIO * best), worse, 3))
    order = sorted(np.flatnonzero(known).tolist(), key=lambda row: (urgency[row], -(rows[row] @ cells.sizes)))
    sizes, selected, beyond = cells.sizes, cells[measure].total, beyond_the_filter(outcomes)
    if beyond.people:
        positives = beyond.totals[outcomes.known_totals[0]]
        favoured = beyond.people - positives if outcomes.adverse else positives
        rows, sizes, selected = (
            np.pad(rows, [(0, 0), (0, 1)]),
            np.r_[sizes, beyond.people],
            np.r_[selected, favoured],
        )
    shown = known & showable(rows, sizes, selected, least, order, total_known=bool(outcomes.known_totals))
    if not shown.any():
        raise EvenhandError(f"{option('suppress', least)} would hide every category. Lower it.")
    ends = np.cumsum([len(part.sizes) for part in parts])[:-1]
    return [
        _table(outcomes, part, measure, shown=own, least_share=least_share)
        for part, own in zip(parts, np.split(shown, ends), strict=True)
    ]


def _favourable(outcomes: Outcomes) -> Measure:
    measure = impact_ratio_among(outcomes.measures)
    if measure is None:
        raise EvenhandError(
            f"{PLACE} counts who is selected, and in this audit nobody is selected or passed over. Leave it out."
        )
    if measure.harm is None:
        raise EvenhandError(
            f"{PLACE} takes the selected to be the top of a ranking. Give {option('top')}, not {option('ranks')}."
        )
    if outcomes.weight:
        raise EvenhandError(
            f"{PLACE} counts each applicant once. Build the audit without {option('weight')}."
        )
    if outcomes.question.reference or outcomes.question.within:
        raise EvenhandError(
            f"{PLACE} compares with the most selected category. Leave out {option('reference')} and {option('within')}."
        )
    return measure


def _words_in(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", name.lower()))


def _unknown(cells: Cells) -> Flags:
    return cells.incomplete | unidentified(cells)


def _with_a_ratio(cells: Cells, least_share: float) -> Flags:
    """The rule goes by a share of all applicants, and knows no minimum number."""
    return np.asarray(~_unknown(cells) & (cells.sizes / cells.sizes.sum() >= least_share))


def _table(
    outcomes: Outcomes, cells: Cells, measure: Measure, *, shown: Flags, least_share: float
) -> HiringTable:
    tally, with_a_ratio, unknown = cells[measure], _with_a_ratio(cells, least_share), _unknown(cells)
    rates, ratios = np.array(wilson(tally)), np.array(estimates.ratios(tally, with_a_ratio & shown, None))
    ratios[:, ~with_a_ratio] = np.nan
    rows = {}
    for index in np.flatnonzero(~unknown):
        outcome = {
            "selected": int(tally.total[index]),
            **estimates.with_limits("selection_rate", rates[:, index]),
            **estimates.with_limits("impact_ratio", ratios[:, index]),
        }
        note = "" if with_a_ratio[index] else "under 2%"
        if not shown[index]:
            outcome, note = dict.fromkeys(outcome), "hidden"
        rows[cells.group(int(index))] = {"applicants": int(cells.sizes[index]), **outcome, "note": note}
    highest = estimates.highest(tally, with_a_ratio & shown)
    # Among those shown, or the note that follows from it would tell of the hidden.
    rate = outcomes.default_measure
    usual = best_off(cells, rate, comparable(cells, rate, outcomes.question.min_size) & (shown | unknown))
    return HiringTable(
        attributes=cells.attributes,
        rows=rows,
        unknown=int(cells.sizes[unknown].sum()),
        reference=None if highest is None else cells.group(highest),
        lost=[cells.group(int(index)) for index in np.flatnonzero(with_a_ratio & ~shown)],
        differs=None not in (highest, usual) and bool(tally.mean[highest] != tally.mean[usual]),
    )
