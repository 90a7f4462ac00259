"""Amounts that are written as percentages, such as rates of interest."""

import numpy as np
import pandas as pd
import pytest

import evenhand


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    """Women pay 4.85% on average, and men 4.50%."""
    spread = np.linspace(-0.2, 0.2, 41)
    rates = [f"{rate:.2f}%" for rate in np.r_[4.85 + spread, 4.5 + spread]]
    data = pd.DataFrame({"sex": ["F"] * 41 + ["M"] * 41, "term": np.arange(82) % 3, "rate": rates})
    warehouse = evenhand.open(tmp_path_factory.mktemp("loans"))
    return warehouse.amounts("loans", data=data, amount="rate", adverse=True)


def test_they_are_shown_as_they_were_written(loans):
    assert "The mean rate is 4.85% for 41 people" in loans.groups("sex").findings[0]


def test_a_gap_is_in_points_and_not_per_cent(loans):
    assert "a difference of +0.35 points" in loans.groups("sex").findings[0]


def test_programs_get_fractions(loans):
    assert loans.groups("sex")[0]["mean"] == pytest.approx(0.0485)


def test_a_change_that_would_close_the_gap_is_in_points(loans):
    assert "Lowering rate by 0.35 points" in str(loans.explain("sex", controls="term"))


@pytest.mark.parametrize("rule", ["mean<=4.6", "difference<=0.25"])
def test_a_limit_without_its_sign_is_refused(loans, rule):
    with pytest.raises(evenhand.EvenhandError, match="with its % sign"):
        loans.check(by="sex", require=rule)


@pytest.mark.parametrize(
    ("rule", "verdict"), [("mean<=4.6%", "breach"), ("difference<=0.25%", "breach"), ("mean<=120%", "pass")]
)
def test_a_limit_with_its_sign_is_judged(loans, rule, verdict):
    assert loans.check(by="sex", require=rule)[0]["verdict"] == verdict


def test_slack_on_a_change_is_in_points(warehouse):
    for rise in (0, 0.35):
        rates = [f"{rate:.2f}%" for rate in 4.5 + rise + np.linspace(-0.1, 0.1, 60)]
        data = pd.DataFrame({"sex": ["F", "M"] * 30, "rate": rates})
        audit = warehouse.amounts("loans", data=data, amount="rate", adverse=True)
    checked = audit.check(by="sex", require=["overall.mean<=@1+0.2%", "overall.mean<=@1+0.5%"])
    assert [row["verdict"] for row in checked] == ["breach", "pass"]
