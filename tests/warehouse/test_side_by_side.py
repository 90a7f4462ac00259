"""`compare`, where no model can be chosen."""

import numpy as np
import pytest

import evenhand
from tests.segregated import CONTROLS, audit_of_pay, audit_of_promotions, staff


@pytest.fixture(scope="module")
def data():
    data = staff()
    return data.assign(extra=np.where(data["sex"] == "F", 0.2, 0.1) * data["pay"])


@pytest.fixture(scope="module")
def audit(tmp_path_factory, data):
    return audit_of_pay(evenhand.open(tmp_path_factory.mktemp("amounts")), data, amount="pay,extra")


def test_every_amount_has_the_reference_of_the_usual_one(audit, data):
    means = data.groupby("sex")[["pay", "extra"]].mean()
    assert [row["ratio"] for row in audit.compare()] == pytest.approx(list(means.loc["F"] / means.loc["M"]))


def test_each_amount_has_a_fit_of_its_own(audit):
    ratios = [row["adjusted_ratio"] for row in audit.compare(controls=CONTROLS, log=True)]
    assert ratios[1] == pytest.approx(2 * ratios[0])


@pytest.mark.parametrize("word", ["frontier", "best", "model"])
def test_nothing_suggests_a_choice(audit, word):
    assert word not in str(audit.compare())


@pytest.mark.parametrize("options", [{"best": "mean"}, {"require": "gap<=100"}])
def test_a_choice_among_amounts_is_refused(audit, options):
    with pytest.raises(evenhand.EvenhandError, match="cannot take the place of another"):
        audit.compare(**options)


def test_a_report_does_not_rank_them(audit, report_text):
    assert "frontier" not in report_text(audit)


def test_decisions_after_controls_have_the_gap_of_the_group_table(warehouse):
    audit = audit_of_promotions(warehouse, staff())
    [line] = audit.compare(controls=CONTROLS)
    assert line["adjusted_ratio"] == pytest.approx(audit.groups(controls=CONTROLS)[0]["adjusted_ratio"])


@pytest.mark.parametrize(
    "options", [{"controls": CONTROLS, "best": "selection_rate"}, {"reference": "sex=M"}]
)
def test_what_a_frontier_cannot_honour_is_refused(warehouse, options):
    with pytest.raises(evenhand.EvenhandError, match=r"use `(check|groups)`"):
        audit_of_promotions(warehouse, staff()).compare(**options)
