"""`explain` on amounts and decisions: its figures, its sentences and its refusals."""

import csv
import io
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import evenhand
from evenhand import EvenhandError
from tests.warehouse.why.payroll import ASKED, payroll

STAFF = payroll()
ENDS = ("", "_low", "_high")


@pytest.fixture(scope="module")
def audit(paid):
    return paid(STAFF.assign(family=STAFF.job.isin(["job 0", "job 1"]), title=STAFF.sex + STAFF.job))


@pytest.fixture(scope="module")
def explained(audit):
    return audit.explain(**ASKED)


@pytest.fixture(scope="module")
def hired(tmp_path_factory):
    people = STAFF.assign(hired=STAFF.pay > STAFF.pay.median()).drop(columns="pay")
    return evenhand.open(tmp_path_factory.mktemp("hired")).classify("a", data=people, prediction="hired")


def test_the_example_of_r_oaxaca(data, warehouse):
    audit = warehouse.amounts("w", data=data("chicago") / "workers.csv", amount="wage")
    [row] = audit.explain("born", reference="born=US", controls="age,sex,education")
    expected = {"age": 1.022467, "sex": 0.382776, "education": -2.357815, "left": -2.063003}
    assert row["parts"] | {"left": row["unexplained"]} == pytest.approx(expected, abs=1e-5)


def test_a_number_and_its_square_are_one_part(audit):
    [row] = audit.explain(**ASKED | {"controls": "tenure,job,tenure^2"})
    fit = smf.ols("pay ~ sex + job + tenure + I(tenure ** 2)", STAFF).fit().params
    of_tenure = (fit["tenure"] * STAFF.tenure + fit["I(tenure ** 2)"] * STAFF.tenure**2).groupby(STAFF.sex)
    assert row["parts"]["tenure"] == pytest.approx(of_tenure.mean()["f"] - of_tenure.mean()["m"])


@pytest.mark.parametrize("log", [False, True])
def test_the_parts_and_what_is_left_add_up_to_the_gap(audit, log):
    [row] = audit.explain(**ASKED, log=log)
    assert sum(row["parts"].values()) + row["unexplained"] == pytest.approx(row["difference"])


@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"person": "w"}], ids=str)
def test_with_two_groups_what_is_left_is_the_adjusted_difference(paid, design):
    audit = paid(
        STAFF.assign(w=STAFF.groupby("sex").cumcount() // 2 + 1 + 500 * (STAFF.sex == "f")), **design
    )
    [row], women = audit.explain(**ASKED), audit.groups(**ASKED)[0]
    assert [row[f"unexplained{end}"] for end in ENDS] == pytest.approx(
        [women[f"adjusted_difference{end}"] for end in ENDS]
    )


def test_with_logs_what_is_left_is_the_log_of_the_adjusted_ratio(audit):
    [row] = audit.explain(**ASKED, log=True)
    assert row["unexplained"] == pytest.approx(math.log(audit.groups(**ASKED, log=True)[0]["adjusted_ratio"]))


def test_with_logs_the_units_are_named(audit):
    assert "One log point is about 1%" in str(audit.explain(**ASKED, log=True))


def test_with_more_groups_the_reader_is_told_why_the_group_table_differs(paid):
    said = paid(payroll(sexes=("f", "m", "x"))).explain(**ASKED).conclusion
    assert any("all the groups at once" in sentence for sentence in said)


def test_a_decision_is_split_by_a_linear_model(hired):
    people = STAFF.assign(hired=1.0 * (STAFF.pay > STAFF.pay.median()))
    expected = -smf.ols("hired ~ sex + job + tenure", people).fit().params["sex[T.m]"]
    assert hired.explain(**ASKED)[0]["unexplained"] == pytest.approx(expected)


def test_a_group_in_which_nobody_was_selected_does_not_make_a_gap_sure(warehouse):
    people = pd.DataFrame({"sex": ["f"] * 20 + ["m"] * 400, "hired": np.arange(420) >= 400})
    audit = warehouse.classify("a", data=people.assign(tenure=np.arange(420) % 7), prediction="hired")
    assert audit.explain(**ASKED | {"controls": "tenure"})[0]["unexplained_high"] > 0


def test_a_funnels_stage_is_split_among_those_who_came_to_it(warehouse):
    screened = STAFF.tenure > 9
    offered = (STAFF.pay > STAFF.pay.median()).where(screened)
    people = STAFF.drop(columns="pay").assign(screen=screened, offer=offered.astype("boolean"))
    [row] = warehouse.funnel("a", data=people, stages="screen,offer").explain(**ASKED, stage="offer")
    rates = offered.astype(float).groupby(STAFF.sex).mean()
    assert row["explained"] + row["unexplained"] == pytest.approx(rates["f"] - rates["m"])


def test_an_even_whole_is_not_let_hide_a_gap_at_a_stage(warehouse):
    place = np.arange(800) % 400
    is_woman = np.arange(800) < 400
    screened = place < np.where(is_woman, 160, 320)
    offered = pd.Series(place < 100, dtype="boolean").where(screened)
    people = pd.DataFrame({"sex": np.where(is_woman, "f", "m"), "site": place % 3})
    audit = warehouse.funnel("a", data=people.assign(screen=screened, offer=offered), stages="screen,offer")
    assert "hides a gap" in audit.explain(**ASKED | {"controls": "site"}).conclusion[1]


@pytest.mark.parametrize(
    ("truth", "headline"),
    [
        ({}, "and the rest is left unexplained"),
        ({"left": 0}, "all or most of the gap"),
        ({"left": 0.05}, "after them it runs the other way"),
        ({"left": -0.2, "tenure_gap": 0, "job_gap": 0}, "no clear part"),
        ({"left": -0.3, "tenure_gap": 5, "job_gap": 0}, "after them it is wider"),
        ({"left": -0.1, "tenure_gap": 5, "job_gap": 0}, "could be chance before controls, but after"),
        ({"left": 0, "tenure_gap": 0, "job_gap": 0}, "both before and after controls"),
    ],
)
def test_the_headline_follows_the_truth(paid, truth, headline):
    assert headline in paid(payroll(**truth)).explain(**ASKED).conclusion[1]


def test_a_gap_that_could_be_chance_has_no_shares(paid):
    result = paid(payroll(left=-0.1, tenure_gap=5, job_gap=0)).explain(**ASKED)
    assert {row["share_of_gap"] for row in result.tables["parts"]} == {None}


def test_controls_that_repeat_each_other_are_named(audit):
    assert audit.explain(**ASKED | {"controls": "family,tenure,job"})[0]["entangled"] == ["family", "job"]


def test_those_who_lack_a_control_are_not_in_the_gap_that_is_split(paid):
    [row] = paid(STAFF.assign(tenure=STAFF.tenure.mask(STAFF.index < 50))).explain(**ASKED)
    means = STAFF[50:].groupby("sex").pay.mean()
    assert row["difference"] == pytest.approx(means["f"] - means["m"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"controls": None}, 'controls="tenure,title". It also has: job, family'),
        ({"controls": None, "within": "job"}, "in place of within="),
        ({"controls": "title"}, "cannot be split"),
        ({"min_size": 1000, "reference": None}, "no gap to account for"),
        ({"node": "e1"}, "node= does not apply"),
    ],
)
def test_a_refusal_says_what_to_do(audit, options, said):
    with pytest.raises(EvenhandError, match=said):
        audit.explain(**ASKED | options)


def test_decisions_have_no_individuals(hired):
    with pytest.raises(EvenhandError, match="is for amounts"):
        hired.explain(**ASKED, individuals=True)


def test_json_has_the_parts_of_python(explained):
    assert json.loads(explained.to_json())["groups"][0]["parts"] == explained[0]["parts"]


def test_csv_has_a_column_for_each_part(explained):
    [row] = csv.DictReader(io.StringIO(explained.to_csv()))
    assert float(row["parts.job"]) == explained[0]["parts"]["job"]


def test_a_result_prints_alike_once_pickled(explained):
    assert str(pickle.loads(pickle.dumps(explained))) == str(explained)


def test_the_waterfalls_last_control_ends_at_what_is_left(explained):
    *_, last_control, _ = explained.plot().data[-1].x
    assert last_control == pytest.approx(explained[0]["unexplained"])
