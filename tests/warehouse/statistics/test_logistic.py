import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special
from sklearn.metrics import roc_auc_score

from evenhand_warehouse.statistics.design import Category, Design, Number
from evenhand_warehouse.statistics.logistic import Logistic, covers
from evenhand_warehouse.statistics.odds_ratios import Rows, odds_ratios

JOBS = 4


class Data:
    """Generated decisions that go by a score and a job, and are less often a yes for one group."""

    def __init__(self, rows=300, seed=0, base=-0.5):
        random = np.random.default_rng(seed)
        self.score = random.normal(size=rows)
        self.job = np.arange(rows) % JOBS
        self.group = random.random(rows) < 0.4
        self.weights = random.lognormal(sigma=0.5, size=rows)
        self.weights /= self.weights.mean()
        self.ones = np.ones(rows)
        chances = special.expit(base + self.score + 0.3 * self.job - 0.5 * self.group)
        self.outcome = (random.random(rows) < chances).astype(float)

    @property
    def design(self):
        return Design.of([Number(self.score), Category(self.job, JOBS)], len(self.job))

    @property
    def matrix(self):
        return np.column_stack([np.eye(JOBS)[self.job], self.score])

    def odds_ratio(self, weights=None, person=None):
        design = self.design.with_block(Category(np.where(self.group, 0, -1), 1))
        rows = Rows(design, self.outcome, self.ones if weights is None else weights, person)
        return np.array(odds_ratios(rows, 0.025))[:, 0]

    def peer(self, kept=slice(None), **options):
        matrix = np.column_stack([self.matrix, self.group])[kept]
        return sm.GLM(self.outcome[kept], matrix[:, matrix.any(axis=0)], sm.families.Binomial(), **options)


def firth_by_search(matrix, outcome, weights):
    def loss(coefficients):
        log_odds = matrix @ coefficients
        chances = special.expit(log_odds)
        information = (matrix.T * weights * chances * (1 - chances)) @ matrix
        likelihood = weights @ (outcome * log_odds - np.logaddexp(0, log_odds))
        return -likelihood - np.linalg.slogdet(information)[1] / 2

    return optimize.minimize(loss, np.zeros(matrix.shape[1]), tol=1e-9).x


def test_the_ordinary_fit_is_that_of_statsmodels():
    data = Data()
    fit = Logistic.fit(data.design, data.outcome, data.weights, penalised=False)
    peer = sm.GLM(data.outcome, data.matrix, sm.families.Binomial(), var_weights=data.weights).fit()
    assert fit.coefficients == pytest.approx(peer.params, abs=1e-7)


@pytest.mark.parametrize(("rows", "base"), [(300, -0.5), (40, -3), (12, 0)])
def test_firths_fit_is_the_peak_of_the_penalised_likelihood(rows, base):
    data = Data(rows, base=base)
    fit = Logistic.fit(data.design, data.outcome, data.weights, penalised=True)
    found = firth_by_search(data.matrix, data.outcome, data.weights)
    assert fit.coefficients == pytest.approx(found, abs=1e-3)


def test_firths_fit_is_finite_where_a_score_decides_everything():
    data = Data(60)
    outcome = (data.score > 0).astype(float)
    fit = Logistic.fit(data.design, outcome, data.ones, penalised=True)
    assert fit.coefficients == pytest.approx(firth_by_search(data.matrix, outcome, data.ones), abs=1e-2)


def test_firths_fit_converges_in_categories_of_one_row():
    design = Design.of([Category(np.arange(6), 6)], 6)
    fit = Logistic.fit(design, np.array([0.0, 1, 0, 0, 1, 0]), np.ones(6), penalised=True)
    assert fit.chances(design) == pytest.approx([0.25, 0.75, 0.25, 0.25, 0.75, 0.25], abs=1e-5)


def test_the_scale_of_the_weights_makes_no_difference():
    data = Data(40)
    fits = [Logistic.fit(data.design, data.outcome, data.weights * k, penalised=True) for k in (1e-3, 1e3)]
    assert fits[0].coefficients == pytest.approx(fits[1].coefficients)


@pytest.mark.parametrize("seed", range(3))
def test_the_expected_yeses_of_each_category_are_its_own(seed):
    data = Data(80, seed, base=-3)
    fit = Logistic.fit(data.design, data.outcome, data.weights, penalised=True)
    expected = np.bincount(data.job, data.weights * fit.expected(data.design))
    assert expected == pytest.approx(np.bincount(data.job, data.weights * data.outcome), abs=1e-4)


@pytest.mark.parametrize("lacking", range(3))
@pytest.mark.parametrize("as_absorbed", [True, False])
def test_a_fit_does_not_cover_a_category_that_it_lacks(lacking, as_absorbed):
    data = Data()
    site = np.arange(300) % (5 if as_absorbed else 3)
    design = Design.of([Number(data.score), Category(data.job, JOBS), Category(site, site.max() + 1)], 300)
    kept = site != lacking
    assert (covers(design.only(kept), design) == kept).all()


def test_a_fit_does_not_cover_another_value_of_a_number_that_it_holds_fixed():
    data = Data()
    part_time = data.job == 1
    design = Design.of([Number(data.score), Number(part_time - 0.25)], 300)
    assert (covers(design.only(~part_time), design) == ~part_time).all()


def test_the_auc_is_that_of_scikit_learn():
    data = Data()
    design = Design.of([Category(data.job, JOBS)], 300)
    fit = Logistic.fit(design, data.outcome, data.weights, penalised=True)
    peer = roc_auc_score(data.outcome, fit.chances(design), sample_weight=data.weights)
    assert fit.auc == pytest.approx(peer)


def test_an_odds_ratio_and_its_limits_are_those_of_statsmodels():
    data = Data()
    peer = data.peer().fit(tol=1e-12)
    assert data.odds_ratio() == pytest.approx(np.exp([peer.params[-1], *peer.conf_int()[-1]]), rel=1e-5)


def test_with_weights_an_odds_ratio_has_about_the_limits_of_a_sandwich():
    data = Data(2_000)
    peer = data.peer(var_weights=data.weights).fit(cov_type="HC0")
    assert data.odds_ratio(data.weights)[1:] == pytest.approx(np.exp(peer.conf_int()[-1]), rel=0.01)


def test_copies_of_each_persons_row_do_not_narrow_an_odds_ratio():
    data = Data(1_000)
    once = data.odds_ratio()
    person = np.repeat(np.arange(1_000), 3)
    for name in ("score", "job", "group", "ones", "outcome"):
        setattr(data, name, getattr(data, name)[person])
    assert data.odds_ratio(person=person) == pytest.approx(once, rel=0.02)


def test_a_job_without_a_yes_leaves_the_odds_ratio_of_the_others():
    data = Data()
    data.outcome[data.job == 0] = 0
    assert data.odds_ratio()[0] == pytest.approx(np.exp(data.peer(data.job != 0).fit().params[-1]), rel=1e-5)


@pytest.mark.parametrize("cause", ["the group", "the reference", "the score", "the score and the group"])
def test_an_odds_ratio_is_undefined_under_separation(cause):
    data = Data()
    outcomes = {
        "the group": data.outcome * ~data.group,
        "the reference": data.outcome * data.group,
        "the score": data.score > 0,
        "the score and the group": data.score > data.group,
    }
    data.outcome = outcomes[cause].astype(float)
    assert np.isnan(data.odds_ratio()).all()
