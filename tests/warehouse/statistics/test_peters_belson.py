import numpy as np
import pytest
from scipy import special

from evenhand_warehouse.statistics.design import Category, Design, Number
from evenhand_warehouse.statistics.peters_belson import Members, Standard

JOBS = 3


def members(rows, random, *, shift=0.0):
    score = random.normal(shift, size=rows)
    job = random.integers(JOBS, size=rows)
    outcome = (random.random(rows) < special.expit(score - 0.5 * job)).astype(float)
    return Members(Design.of([Number(score), Category(job, JOBS)], rows), outcome, np.ones(rows), None)


def drawn(group, rows):
    design = Design.of([block.only(rows) for block in group.design.blocks], len(rows))
    return Members(design, group.outcome[rows], group.weights[rows], None)


def variance(rate):
    return rate.value * (1 - rate.value) / rate.size


@pytest.fixture(scope="module")
def sides():
    random = np.random.default_rng(0)
    return members(400, random), members(300, random, shift=-1)


def test_with_one_category_the_expected_rate_is_the_references_in_the_groups_mix():
    def in_jobs(sizes, yeses):
        outcome = np.concatenate([np.arange(size) < yes for size, yes in zip(sizes, yeses, strict=True)])
        design = Design.of([Category(np.repeat(np.arange(JOBS), sizes), JOBS)], sum(sizes))
        return Members(design, outcome.astype(float), np.ones(sum(sizes)), None)

    expected = Standard(in_jobs([10, 20, 5], [0, 5, 4])).expected(in_jobs([50, 30, 20], [1, 1, 1]))
    assert expected.value == pytest.approx(0.5 * 0 + 0.3 * 5 / 20 + 0.2 * 4 / 5, abs=1e-5)


def test_the_error_of_the_expected_rate_is_that_of_a_bootstrap_of_the_reference(sides):
    reference, group = sides
    random = np.random.default_rng(1)
    again = [Standard(drawn(reference, random.integers(400, size=400))) for _ in range(150)]
    spread = np.std([standard.fit.expected(group.design).mean() for standard in again])
    assert np.sqrt(variance(Standard(reference).expected(group))) == pytest.approx(spread, rel=0.15)


def test_the_error_of_the_observed_rate_is_that_of_a_bootstrap_of_its_residuals(sides):
    reference, group = sides
    standard = Standard(reference)
    residuals = group.outcome - standard.fit.chances(group.design)
    spread = np.random.default_rng(1).choice(residuals, (2_000, 300)).mean(axis=1).std()
    assert np.sqrt(variance(standard.observed(group))) == pytest.approx(spread, rel=0.1)


@pytest.mark.parametrize("side", ["observed", "expected"])
def test_copies_of_each_persons_row_are_worth_no_more_than_one(sides, side):
    copied = []
    for each in sides:
        person = np.repeat(np.arange(each.design.rows), 4)
        copied.append(drawn(each, person)._replace(person=person))
    once = getattr(Standard(sides[0]), side)(sides[1])
    assert getattr(Standard(copied[0]), side)(copied[1]).size == pytest.approx(once.size, rel=0.12)


def test_a_reference_without_a_yes_expects_none_and_is_worth_about_its_rows(sides):
    reference, _ = sides
    reference = reference._replace(outcome=np.zeros(400))
    assert Standard(reference).expected(reference) == pytest.approx((0, 400), rel=0.1, abs=1e-4)
