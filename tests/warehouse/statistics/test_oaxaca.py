"""The decomposition, against statsmodels and a bootstrap."""

import numpy as np
import pytest
from statsmodels.stats.oaxaca import OaxacaBlinder

from evenhand_warehouse.statistics.design import Category, Design, Number
from evenhand_warehouse.statistics.oaxaca import Oaxaca

JOBS = 5
DRAWS = 600


def staff(seed, *, people=400, rows_each=1, weighted=False):
    """The controls matter so much that most of a part's error is that of the groups' means."""
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), rows_each)
    in_group = random.random(people) < 0.4
    job = random.binomial(JOBS - 1, np.where(in_group, 0.4, 0.6))
    tenure = random.normal(size=people) - 0.5 * in_group
    pay = (job + 0.8 * tenure - 0.3 * in_group + random.normal(size=people))[person]
    return {
        "in_group": in_group[person],
        "job": job[person],
        "tenure": tenure[person],
        "pay": pay + random.normal(size=len(person)) * 0.5,
        "weight": random.lognormal(0, 0.6 * weighted, len(person)),
        "person": person,
    }


def split(rows, *more):
    blocks = [Category(rows["job"], JOBS), Number(rows["tenure"]), *more]
    person = rows["person"] if len(set(rows["person"])) < len(rows["pay"]) else None
    design = Design.of(blocks, len(rows["pay"]))
    return Oaxaca.of(design, rows["pay"], in_group=rows["in_group"], weights=rows["weight"], person=person)


def shares(oaxaca):
    return [
        oaxaca.difference(),
        oaxaca.part([0]),
        oaxaca.part([1]),
        oaxaca.part([0, 1]),
        oaxaca.unexplained(),
    ]


def by_brute_force(rows):
    dummies = np.eye(JOBS)[rows["job"]]
    columns = np.column_stack([dummies, rows["tenure"], rows["in_group"]])
    weight, own = rows["weight"], rows["in_group"]
    roots = np.sqrt(weight)
    coefficients = np.linalg.lstsq(columns * roots[:, None], rows["pay"] * roots, rcond=None)[0]

    def gap(values):
        return (
            weight[own] @ values[own] / weight[own].sum() - weight[~own] @ values[~own] / weight[~own].sum()
        )

    parts = gap(columns) * coefficients
    return [gap(rows["pay"]), parts[:JOBS].sum(), parts[JOBS], parts[:-1].sum(), coefficients[-1]]


@pytest.mark.parametrize("seed", range(5))
def test_the_values_are_those_of_a_dense_fit(seed):
    rows = staff(seed, people=60, weighted=True)
    assert [share.value for share in shares(split(rows))] == pytest.approx(by_brute_force(rows))


def test_the_values_are_those_of_statsmodels():
    rows = staff(0)
    columns = np.column_stack([rows["in_group"], np.eye(JOBS)[rows["job"]], rows["tenure"]]).astype(float)
    left, explained, _ = OaxacaBlinder(rows["pay"], columns, 0, hasconst=True).two_fold().params
    oaxaca = split(rows)
    assert (oaxaca.unexplained().value, oaxaca.part([0, 1]).value) == pytest.approx((-left, -explained))


@pytest.mark.parametrize("design", [{}, {"weighted": True}, {"rows_each": 3}], ids=str)
def test_the_errors_are_those_of_a_bootstrap_of_people(design):
    rows = staff(1, **design)
    by_person = np.arange(len(rows["pay"])).reshape(400, -1)
    random = np.random.default_rng(2)
    draws = []
    for _ in range(DRAWS):
        drawn = by_person[random.integers(400, size=400)].ravel()
        draws.append(by_brute_force({name: values[drawn] for name, values in rows.items()}))
    assert [share.error for share in shares(split(rows))] == pytest.approx(np.std(draws, axis=0), rel=0.1)


def test_only_the_parts_of_controls_that_repeat_each_other_are_not_determined():
    rows = staff(0)
    oaxaca = split(rows, Category(rows["job"] // 3, 2))
    parts = [oaxaca.part(blocks) for blocks in ([0], [1], [2], [0, 2])]
    assert [part.is_determined for part in parts] == [False, True, False, True]


def test_a_control_that_gives_the_group_away_allows_no_split():
    rows = staff(0)
    assert not split(rows, Number(rows["in_group"] * 2.0)).is_possible


def test_rounding_makes_no_part_where_nothing_varies():
    rows = staff(0) | {"pay": np.full(400, 1234.56)}
    assert [share.value for share in shares(split(rows))] == [0] * 5
