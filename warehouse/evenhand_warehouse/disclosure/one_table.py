"""Which groups of a table to hide. Their members are then left out of every figure, totals included."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import best_off, comparable, named_reference
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option

REMEDY = "Merge the smallest groups with others, or set suppress to 0 for a private copy."


@dataclass(frozen=True)
class Suppression:
    everyone: Cells  # for the sizes of the groups, and never for their outcomes
    hidden: list[Group]
    sql: str  # true of their members
    warnings: list[str]


@dataclass(frozen=True)
class Beyond:
    """Those whom a filter leaves out, where a known total would tell of them."""

    people: int
    totals: dict[Measure, float]


def suppress(outcomes: Outcomes, least: int) -> Suppression:
    """Groups under `least`, and others until subtraction from a total reaches no fewer people than that.

    The groups that set the gap go only if the total is no secret, since hiding them could hide the harm.
    """
    cells, beyond = asked_cells(outcomes), beyond_the_filter(outcomes)
    hidden, eligible = cells.sizes < least, cells.eligible(outcomes.question.min_size)
    reference, large = named_reference(cells, outcomes.question), np.flatnonzero(eligible & ~hidden)
    means = cells[outcomes.tested].mean[large], cells[outcomes.default_measure].mean[large]
    tested, compared_with = outcomes.tested_without_ties, reference
    if reference is None:
        compared_with = best_off(cells, tested, comparable(cells, tested, outcomes.question.min_size))
    needed = {
        compared_with,
        *(large[np.argsort(each)][end] for each in means for end in (0, -1) if len(large)),
    }
    cover = sorted(
        (n for n in np.flatnonzero(~hidden) if outcomes.known_totals or n not in needed),
        key=lambda n: (n == reference, eligible[n], cells.sizes[n]),
    )

    def exposed() -> bool:
        people = cells.sizes[hidden].sum() + beyond.people
        totals = [cells[m].total[hidden].sum() + beyond.totals[m] for m in outcomes.known_totals]
        # With none of them selected, or all, a total tells of each.
        return (hidden.any() or 0 < beyond.people < least) and (
            people < least or bool({0, people} & set(totals))
        )

    spare = cells.sizes[cover].sum() + cells.sizes[hidden].sum() >= least or bool(outcomes.known_totals)
    while spare and cover and exposed():
        hidden[cover.pop(0)] = True
    if hidden.all() or (reference is not None and hidden[reference]):
        what = "every group" if hidden.all() else "the reference"
        raise EvenhandError(
            f"{option('suppress', least)} would hide {what}, to protect a few people. {REMEDY}"
        )
    warnings = [
        "No total in this report counts the few people who are hidden. Give out no total that does, since"
        " subtraction would then tell their outcomes."
    ] * bool(exposed())
    if lost := [cells.group(int(n)).label for n in np.flatnonzero(hidden & eligible)]:
        warnings.append(
            f"This report is incomplete. It hides {listing(lost, 5)}, though large enough to have a finding,"
            f" so that the outcomes of fewer than {least} people stay private. Any gap there is not reported."
            f" {REMEDY}"
        )
    sql = " OR ".join(
        " AND ".join(f"({part.holds_sql(code)})" for part, code in zip(cells.partitions, codes, strict=True))
        for codes in cells.codes[hidden]
    )
    return Suppression(cells, [cells.group(int(n)) for n in np.flatnonzero(hidden)], sql, warnings)


def beyond_the_filter(outcomes: Outcomes) -> Beyond:
    if not (outcomes.known_totals and outcomes.question.where):
        return Beyond(0, dict.fromkeys(outcomes.known_totals, 0.0))
    everyone = outcomes_of(outcomes.run, outcomes.question.but(where=()))
    whole, kept = (count_cells(each, [], outcomes.known_totals) for each in (everyone, outcomes))
    totals = {
        measure: float((whole[measure].total - kept[measure].total)[0]) for measure in outcomes.known_totals
    }
    return Beyond(everyone.size - outcomes.size, totals)
