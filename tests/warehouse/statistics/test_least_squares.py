import numpy as np
import pytest
import statsmodels.api as sm

from evenhand_warehouse.statistics import jackknife, normal_equations
from evenhand_warehouse.statistics.design import Category, Design, Number
from evenhand_warehouse.statistics.least_squares import LeastSquares

SEEDS = range(8)


class Data:
    """Generated amounts that go by a number, two categories and a group, with unequal spreads."""

    def __init__(self, seed, rows=120):
        random = np.random.default_rng(seed)
        self.jobs = int(random.integers(3, 9))
        self.job = random.permutation(rows) % self.jobs
        self.site = random.integers(3, size=rows)
        self.number = random.normal(size=rows)
        self.group = random.random(rows) < 0.3 + 0.04 * self.job
        self.weights = random.lognormal(sigma=0.7, size=rows)
        self.person = random.integers(rows // 3, size=rows)
        luck = random.normal(size=rows) * (1 + self.group)
        self.outcome = self.job + self.number + self.site - self.group + luck

    def fit(self, *more, person=None):
        blocks = [Number(self.number), Category(self.site, 3), Category(self.job, self.jobs), *more]
        design = Design.of(blocks, len(self.job)).with_block(Number(self.group.astype(float)))
        return LeastSquares(design, self.outcome, self.weights, person)

    @property
    def dense(self):
        return np.column_stack(
            [self.number, np.eye(3)[self.site, 1:], np.eye(self.jobs)[self.job], self.group]
        )

    def peer(self):
        return sm.WLS(self.outcome, self.dense, self.weights).fit(cov_type="HC3")

    def term_without(self, rows):
        roots = np.sqrt(self.weights[~rows])
        return np.linalg.lstsq(self.dense[~rows] * roots[:, None], self.outcome[~rows] * roots)[0][-1]

    def jackknifed(self, person):
        term = self.term_without(np.zeros(len(person), bool))
        return np.sqrt(sum((self.term_without(person == one) - term) ** 2 for one in np.unique(person)))

    def alone_in_a_job(self, rows):
        self.job[rows] = self.jobs
        self.jobs += 1
        return self


def last(fit):
    return np.eye(fit.design.width)[-1]


def error(fit):
    return fit.spread(last(fit)).error


@pytest.mark.parametrize("seed", SEEDS)
def test_the_term_is_that_of_statsmodels(seed):
    assert Data(seed).fit().coefficients[-1] == pytest.approx(Data(seed).peer().params[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_error_is_the_hc3_of_statsmodels(seed):
    assert error(Data(seed).fit()) == pytest.approx(Data(seed).peer().bse[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_r_squared_is_that_of_statsmodels(seed):
    assert Data(seed).fit().r_squared == pytest.approx(Data(seed).peer().rsquared)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("many_rows", [jackknife.MANY_ROWS, 3])
def test_where_people_recur_the_error_is_that_of_leaving_each_out(seed, many_rows, monkeypatch):
    monkeypatch.setattr(jackknife, "MANY_ROWS", many_rows)
    data = Data(seed)
    assert error(data.fit(person=data.person)) == pytest.approx(data.jackknifed(data.person))


@pytest.mark.parametrize("many_rows", [jackknife.MANY_ROWS, 2])
def test_a_person_who_is_alone_in_a_job_is_left_out_like_any_other(many_rows, monkeypatch):
    monkeypatch.setattr(jackknife, "MANY_ROWS", many_rows)
    data = Data(0)
    data.alone_in_a_job(data.person == np.bincount(data.person).argmax())
    assert error(data.fit(person=data.person)) == pytest.approx(data.jackknifed(data.person))


def test_a_row_with_a_leverage_of_one_adds_nothing():
    data = Data(0).alone_in_a_job([0])
    assert error(data.fit()) == pytest.approx(data.jackknifed(np.arange(120)))


def test_batches_change_nothing(monkeypatch):
    monkeypatch.setattr(normal_equations, "NUMBERS_AT_A_TIME", 20)
    assert error(Data(0).fit()) == pytest.approx(Data(0).peer().bse[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_collinear_columns_change_no_error(seed):
    data = Data(seed)
    repeats = [Number(3 * data.number - data.site), Category(data.job // 2, data.jobs)]
    assert error(data.fit(*repeats)) == pytest.approx(data.peer().bse[-1])


def test_a_term_that_a_control_repeats_is_not_identified():
    data = Data(0)
    assert not data.fit(Number(data.group + data.number)).equations.is_identified[-1]


def test_a_term_beside_collinear_controls_is_identified():
    data = Data(0)
    assert data.fit(Number(2 * data.number)).equations.is_identified[-1]


@pytest.mark.parametrize("recurring", [False, True])
@pytest.mark.parametrize("in_shared_jobs", [1, 2])
def test_a_term_rests_on_one_if_only_one_member_shares_a_job(in_shared_jobs, recurring):
    data = Data(0)
    members = np.flatnonzero(data.group)
    data.alone_in_a_job(members[in_shared_jobs:])
    data.person[members[:2]] = [100, 101]
    fit = data.fit(person=data.person if recurring else None)
    assert fit.rests_on_one(fit.pull(last(fit))) == (in_shared_jobs == 1)


def test_a_small_group_beside_a_large_one_has_its_own_degrees_of_freedom():
    group = (np.arange(10_000) < 12).astype(float)
    fit = LeastSquares(Design.of([Number(group)], 10_000), np.sin(np.arange(10_000)), np.ones(10_000))
    assert fit.spread(last(fit)).freedom == pytest.approx(11, abs=0.1)
