"""Where a gap in the mean could mislead: the median disagrees, a few amounts make it, or weights do."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import linearised, sentences
from evenhand_warehouse.groups.cells import key_columns
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.strength import NEGLIGIBLE_RATIO, closeness
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Tally

FEW = 5
EXTREME = 6  # standard deviations from the mean of all but those few
MAX_NAMED = 3
MAX_UNDERSTATEMENT = 1.1  # how much wider intervals ought to be before a caution says so


class _Row(NamedTuple):
    distance: float  # from everyone's mean
    value: float
    weight: float


def cautions(rows: Observations, compared: Compared, *, mean: Measure, median: Measure) -> list[str]:
    """Returns them for the groups whose gap in either measure is more than chance, or is not small."""
    if compared.reference is None or not len(compared.groups):
        return []
    cells = compared.cells
    reference = compared.reference
    means = cells[mean].mean
    medians = estimator_of(cells, median).group_values
    furthest = _furthest(rows, compared, mean)

    opposed = []
    resting_on_few = []
    for place in compared.surest_harm_first():
        group = int(compared.groups[place])
        is_real = compared.contrast.significant[place]
        if not is_real and closeness(means[group], means[reference]) >= NEGLIGIBLE_RATIO:
            continue
        if (means[group] - means[reference]) * (medians[group] - medians[reference]) < 0:
            opposed.append(place)
        if _rests_on_few(cells[mean][[group, reference]], [furthest[group], furthest[reference]]):
            resting_on_few.append(place)

    said = []
    if opposed:
        said.append(
            f"The {mean.words} and the median point opposite ways for {_whom(compared, opposed)}. The mean is"
            " pulled by the highest and lowest amounts, and the median is not, so quote both."
        )
    if resting_on_few:
        said.append(
            f"Most of the gap in the {mean.words} of {_whom(compared, resting_on_few)} comes from a few"
            " extreme amounts. Check that those are right, and read the median beside it."
        )
    if rows.question.within and linearised.applies(cells):
        said += _of_weights_in_strata(compared, mean)
    return said


def _of_weights_in_strata(compared: Compared, mean: Measure) -> list[str]:
    """Strata are too small to show how each row pulls on a mean, so they go by Kish's size."""
    by_kish = compared.cells[mean].effective
    worth = linearised.tally(compared.cells, mean).effective
    groups, reference = compared.groups, compared.reference
    variances = 1 / worth[groups] + 1 / worth[reference]
    understatement = float(np.sqrt(variances / (1 / by_kish[groups] + 1 / by_kish[reference])).max())
    if understatement <= MAX_UNDERSTATEMENT:
        return []
    return [
        "The weights go with the amounts, which the like-with-like figures do not allow for. Their intervals"
        f" may need to be about {understatement:.1f} times as wide. {option('controls')} does allow for it."
    ]


def _whom(compared: Compared, places: list[int]) -> str:
    groups = listing([compared.group(place).description for place in places], MAX_NAMED)
    return f"those with {groups} against those with {sentences.reference_of(compared)}"


def _furthest(rows: Observations, compared: Compared, mean: Measure) -> dict[int, list[_Row]]:
    """Returns the few rows of each group that lie furthest from everyone's mean."""
    cells = compared.cells
    value = f"({mean.value})::DOUBLE"
    centre = quoting.number(float(cells[mean].pooled().mean))
    row = f"[abs({value} - {centre}), {value}, {cells.weight or 1}]"
    table = rows.select(
        f"{key_columns(cells.partitions)}, max_by({row}, abs({value} - {centre}), {FEW}) AS furthest",
        f"WHERE {value} IS NOT NULL GROUP BY ALL",
    )
    furthest = defaultdict(list)
    for group, its_rows in zip(cells.locate(table).tolist(), table["furthest"].to_pylist(), strict=True):
        furthest[group] = [_Row(*each) for each in its_rows]
    return furthest


def _rests_on_few(sides: Tally, furthest: list[list[_Row]]) -> bool:
    """Returns whether over half of the gap between two sides goes with their few extreme rows."""
    of_both = [(row, side) for side, its_rows in enumerate(furthest) for row in its_rows]
    few = sorted(of_both, reverse=True)[:FEW]
    ordinary = (sides - _totals(few)).pooled()
    limit = EXTREME * np.sqrt(ordinary.variance)
    extreme = [(row, side) for row, side in few if abs(row.value - ordinary.mean) > limit]
    gap = np.diff(sides.mean)[0]
    without_them = np.diff((sides - _totals(extreme)).mean)[0]
    return bool(without_them * np.sign(gap) < abs(gap) / 2)


def _totals(rows: list[tuple[_Row, int]]) -> Tally:
    totals = np.zeros((5, 2))
    for (_, value, weight), side in rows:
        totals[:, side] += (1, weight * value, weight * value**2, weight, weight**2)
    return Tally(*totals)
