import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from evenhand_warehouse.statistics.effective_sizes import PersonTotals, worth, worth_of_amounts
from evenhand_warehouse.statistics.intervals import student
from evenhand_warehouse.statistics.overlaps import Overlaps
from evenhand_warehouse.statistics.tally import Tally

SEEDS = range(5)


def totals_of(person, values, *, weights=None, cell=None, is_a_rate=False):
    values = np.asarray(values, float)
    weights = np.ones(len(values)) if weights is None else weights
    cell = np.zeros(len(values), int) if cell is None else cell
    terms = (np.ones(len(values)), weights * values, weights * values**2, weights, weights**2)
    entries, entry = np.unique(np.column_stack([person, cell]), axis=0, return_inverse=True)
    return PersonTotals(
        person=entries[:, 0],
        cell=entries[:, 1],
        total=np.bincount(entry, weights * values),
        weight=np.bincount(entry, weights),
        weight_squares=np.bincount(entry, weights**2),
        of_cells=Tally(*(np.bincount(cell, term) for term in terms)),
        is_a_rate=is_a_rate,
    )


def uneven_people(seed, people=15):
    """Each row's person, value and weight."""
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), random.geometric(0.2, people))
    values = random.normal(size=people)[person] + random.normal(size=len(person))
    return person, values, random.uniform(0.5, 3, len(person))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_variance_is_that_of_leaving_each_person_out(seed):
    person, values, weights = uneven_people(seed)
    mean = np.average(values, weights=weights)
    moves = [np.average(values, weights=weights * (person != one)) - mean for one in np.unique(person)]
    shares = np.bincount(person, weights) / weights.sum()
    expected = np.sum(np.square(moves)) * (1 - shares @ shares)
    assert totals_of(person, values, weights=weights).jackknife_variance() == pytest.approx([expected])


def test_with_equal_rows_the_variance_is_statsmodels_clustered_one():
    random = np.random.default_rng(0)
    person = np.repeat(np.arange(12), 4)
    values = random.normal(size=12)[person] + random.normal(size=48)
    fit = sm.OLS(values, np.ones(48)).fit(cov_type="cluster", cov_kwds={"groups": person})
    assert totals_of(person, values).jackknife_variance() == pytest.approx(fit.bse**2)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_degrees_of_freedom_are_bell_and_mccaffreys(seed):
    person, values, weights = uneven_people(seed)
    with_everyone = weights / weights.sum()
    without_one = np.array([weights * (person != one) for one in np.unique(person)])
    moves = without_one / without_one.sum(axis=1, keepdims=True) - with_everyone
    eigenvalues = np.linalg.eigvalsh(moves @ moves.T)
    expected = eigenvalues.sum() ** 2 / (eigenvalues**2).sum()
    assert totals_of(person, values, weights=weights).shares.freedom() == pytest.approx([expected])


@pytest.mark.parametrize("yeses", [0, 1, 7, 20])
@pytest.mark.parametrize("copies", [1, 50])
def test_copies_of_twenty_people_are_worth_twenty(yeses, copies):
    person = np.repeat(np.arange(20), copies)
    assert totals_of(person, person < yeses, is_a_rate=True).effective_sizes() == pytest.approx([20])


def test_rows_that_owe_nothing_to_their_person_are_worth_nearly_their_number():
    person = np.repeat(np.arange(2_000), 5)
    values = np.random.default_rng(0).random(len(person)) < 0.3
    assert totals_of(person, values, is_a_rate=True).effective_sizes() > 9_000


def test_rows_are_never_worth_more_than_their_number():
    person = np.repeat(np.arange(300), 4)
    hired_once = np.arange(len(person)) % 4 == 0
    assert totals_of(person, hired_once, is_a_rate=True).effective_sizes() <= len(person)


def test_a_group_that_is_mostly_one_person_is_worth_little():
    person = np.r_[np.zeros(900, int), np.arange(1, 101)]
    assert totals_of(person, person % 3 == 1, is_a_rate=True).effective_sizes() < 2


def test_one_yes_among_heavy_appliers_shows_little_more_than_none():
    person = np.repeat(np.arange(20), 50)
    assert totals_of(person, np.arange(1_000) == 0, is_a_rate=True).effective_sizes() < 40


def test_a_mean_of_copies_has_the_t_interval_of_its_people():
    values = np.random.default_rng(0).normal(size=9)
    totals = totals_of(np.repeat(np.arange(9), 30), np.repeat(values, 30))
    _, low, high = student(worth_of_amounts(totals.of_cells, totals.effective_sizes()))
    assert (low[0], high[0]) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


def test_a_mean_worth_under_two_values_keeps_its_variance():
    tally = totals_of(np.arange(10), np.arange(10)).of_cells
    raised = worth_of_amounts(tally, np.array([1.25]))
    as_it_is = worth(tally, np.array([1.25]))
    assert raised.variance / raised.effective == pytest.approx(as_it_is.variance / as_it_is.effective)


@pytest.mark.parametrize("weight", [0.1, 1 / 3, 7])
def test_one_persons_rows_give_a_mean_no_interval(weight):
    totals = totals_of(np.zeros(7, int), np.arange(7), weights=np.full(7, weight))
    assert np.isnan(student(worth_of_amounts(totals.of_cells, totals.effective_sizes())).low)


@pytest.mark.parametrize(("second", "factor"), [([1, 1, 0, 0], 1), ([0, 0, 1, 1], 2)])
def test_a_gap_is_widened_only_where_the_same_people_fare_oppositely(second, factor):
    totals = totals_of(np.tile(np.arange(4), 2), [1, 1, 0, 0, *second], cell=np.repeat([0, 1], 4))
    assert Overlaps.of(totals).of_gaps(np.array([0]), np.array([1])) == pytest.approx([factor])


def test_the_rest_varies_twice_as_much_where_its_two_cells_are_the_same_people():
    person = np.r_[np.arange(4), np.arange(4), np.arange(4, 8)]
    totals = totals_of(person, person % 2, cell=np.repeat([0, 1, 2], 4))
    assert Overlaps.of(totals).of_the_rest() == pytest.approx([1, 1, 2])
