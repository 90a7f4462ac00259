import numpy as np
import pytest
from scipy import stats

from evenhand_warehouse.statistics.adjusted_pairs import TermsOfAmounts, TermsOfLogs, WithBlanks
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family

CASES = 3_000
BOTH = pytest.mark.parametrize("form", [TermsOfAmounts, TermsOfLogs])


def drawn(form):
    """Terms of all sizes, from the very precise to those whose mean could be 0."""
    random = np.random.default_rng(0)
    error = random.lognormal(-2.5, 1, CASES)
    return form(
        term=np.clip(error * random.normal(0, 3, CASES), -3, 0.95),
        error=error,
        freedom=random.integers(1, 200, CASES).astype(float),
        mean=np.ones(CASES),
        mean_error=random.lognormal(-2.5, 1.2, CASES),
        correlation=random.uniform(-1, 1, CASES),
    )


@BOTH
def test_the_ratio_leaves_out_parity_just_when_the_test_is_significant(form):
    _, low, high = Contrast.of(drawn(form), Family(2, all_pairs=False)).ratio
    assert np.array_equal((low > 1) | (high < 1), drawn(form).test() < 0.05)


@BOTH
def test_the_difference_leaves_out_zero_just_when_the_test_is_significant(form):
    _, low, high = drawn(form).difference(0.025)
    assert np.array_equal((low > 0) | (high < 0), drawn(form).test() < 0.05)


@BOTH
@pytest.mark.parametrize("figure", ["ratio", "difference"])
def test_an_interval_holds_its_estimate(form, figure):
    value, low, high = getattr(drawn(form), figure)(0.025)
    assert ((low <= value) & (value <= high)).all()


@pytest.mark.parametrize("end", ["low", "high"])
def test_at_a_limit_of_the_ratio_of_amounts_a_t_test_is_just_significant(end):
    pair = drawn(TermsOfAmounts)
    limit = getattr(pair.ratio(0.025), end)
    inside = np.isfinite(limit) & (limit > 0)
    ratio = np.where(inside, limit, 2)
    of_mean, of_term = (1 - ratio) * pair.mean_error, ratio * pair.error
    error = np.sqrt(of_mean**2 + of_term**2 + 2 * pair.correlation * of_mean * of_term)
    t = np.abs(pair.mean - ratio * (pair.mean - pair.term)) / error
    assert t[inside] == pytest.approx(stats.t.ppf(0.975, pair.freedom)[inside], rel=1e-5)


def test_a_precise_difference_of_logs_has_the_margin_of_the_delta_method():
    pair = TermsOfLogs(*np.array([[-0.5], [1e-5], [1e9], [100], [3e-3], [0.4]]))
    slopes = np.array([100 * np.exp(0.5) * 1e-5, (1 - np.exp(0.5)) * 3e-3])
    error = np.sqrt(slopes @ [[1, 0.4], [0.4, 1]] @ slopes)
    value, _, high = pair.difference(0.025)
    assert high - value == pytest.approx(1.959964 * error, rel=1e-3)


def test_a_blank_comparison_is_never_significant():
    pair = WithBlanks(drawn(TermsOfLogs), np.ones(CASES, bool))
    assert not Contrast.of(pair, Family(5, all_pairs=True)).significant.any()
