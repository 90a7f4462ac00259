"""What a search after controls finds, and what it says."""

import json

import numpy as np
import pytest

import evenhand
from tests.segregated import CONTROLS, audit_of_pay, audit_of_promotions, staff


@pytest.fixture(scope="module")
def fair(tmp_path_factory):
    return audit_of_pay(evenhand.open(tmp_path_factory.mktemp("fair")), staff())


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    data = staff(of_older_women=-0.08)
    data.loc[:9, "tenure"] = np.nan
    return audit_of_pay(evenhand.open(tmp_path_factory.mktemp("planted")), data).scan(
        controls=CONTROLS, log=True
    )


def is_an_alarm(search):
    return any(row["significant"] or row["leads"] for row in search)


def test_without_controls_the_job_mix_is_a_gap_by_sex(fair):
    assert fair.scan()[0]["sex"] == "F"


def test_after_them_it_is_none(fair):
    assert not is_an_alarm(fair.scan(controls=CONTROLS, log=True))


def test_with_no_finding_it_says_what_ratio_it_could_have_missed(fair):
    assert (
        "flagged only at a ratio after controls of 0.9" in fair.scan(controls=CONTROLS, log=True).findings[1]
    )


def test_a_planted_gap_comes_first(planted):
    assert (planted[0]["sex"], planted[0]["age"], planted[0]["site"]) == ("F", "older", None)


def test_its_interval_holds_the_truth(planted):
    assert planted[0]["adjusted_ratio_low"] < np.exp(-0.08) < planted[0]["adjusted_ratio_high"]


def test_the_groups_that_only_share_its_members_are_its_echoes(planted):
    assert sum(row["significant"] for row in planted) == 1


@pytest.mark.parametrize("words", ["searched after controls", "their unadjusted mean", "% lower: a ratio of"])
def test_the_finding_gives_both_gaps(planted, words):
    assert words in planted.findings[0]


def test_those_who_lack_a_control_are_counted(planted):
    left_out = json.loads(planted.to_json())["summary"]["controls"]["left_out"]
    assert left_out == [{"reason": "tenure is missing", "size": 10}]


def test_a_warning_tells_of_them(planted):
    assert any("leaves out 10 people" in warning for warning in planted.warnings)


def test_controls_are_not_searched_unasked(planted):
    assert {"job", "tenure"}.isdisjoint(planted[0])


def test_its_figure_is_of_the_gaps(planted):
    assert planted.plot().data[0].x[0] == pytest.approx(planted[0]["alike_adjusted_ratio"])


def test_a_control_can_be_named_to_look_inside_its_groups(warehouse):
    data = staff(1_000)
    data.loc[(data["job"] == "job 3") & (data["sex"] == "F"), "pay"] *= 0.9
    first = audit_of_pay(warehouse, data).scan("sex,job", controls=CONTROLS, log=True)[0]
    assert (first["sex"], first["job"]) == ("F", "job 3")


def test_a_curve_in_a_searched_number_is_no_gap(warehouse):
    data = staff(1_000)
    data["pay"] *= np.where(data["tenure"] < data["tenure"].quantile(0.25), 0.8, 1)
    assert not is_an_alarm(audit_of_pay(warehouse, data).scan("sex,tenure", controls=CONTROLS, log=True))


def test_higher_amounts_are_the_harm_where_they_are_adverse(warehouse):
    audit = audit_of_pay(warehouse, staff(of_women=0.05), adverse=True)
    assert audit.scan(controls=CONTROLS, log=True)[0]["sex"] == "F"


def test_a_planted_gap_in_decisions_is_found(warehouse):
    first = audit_of_promotions(warehouse, staff(2_000, of_older_women=-0.15)).scan(controls=CONTROLS)[0]
    assert (first["sex"], first["age"]) == ("F", "older")


def test_a_context_that_matters_much_is_no_gap_by_sex(warehouse):
    data = staff(30_000)
    log_odds = 0.8 * data["job"].str[-1].astype(int) - 1 - 3 * (data["site"] == "north")
    data["promoted"] = 1 * (np.random.default_rng(1).logistic(size=len(data)) < log_odds)
    search = audit_of_promotions(warehouse, data).scan("sex,site", controls="job")
    assert not any(row["leads"] for row in search)


def test_a_gap_at_one_stage_is_found_there(warehouse):
    data = staff(2_000, of_women=-0.15)
    screened = np.random.default_rng(1).random(len(data)) < 0.8
    data = data.assign(screen=screened, panel=data["promoted"].where(screened)).drop(
        columns=["pay", "w", "promoted"]
    )
    audit = warehouse.funnel("a", data=data, stages="screen,panel", sensitive="sex")
    stages = {row["stage"] for row in audit.scan(controls=CONTROLS) if row["significant"]}
    assert stages == {None, "panel"}


def test_controls_that_restate_the_outcome_are_refused(warehouse):
    audit = audit_of_promotions(
        warehouse, staff().assign(grade=lambda data: data["promoted"].map({0: "a", 1: "b"}))
    )
    with pytest.raises(evenhand.EvenhandError, match="nothing is left to search"):
        audit.scan(controls="grade")


def test_an_attribute_that_follows_from_the_controls_is_refused(warehouse):
    audit = audit_of_pay(
        warehouse, staff().assign(wing=lambda data: (data["job"] > "job 2").map({True: "a", False: "b"}))
    )
    with pytest.raises(evenhand.EvenhandError, match="can be told apart from the controls"):
        audit.scan("wing", controls="job")


def test_a_swarm_is_refused(fair):
    with pytest.raises(evenhand.EvenhandError, match="cannot go with controls="):
        fair.scan(controls=CONTROLS, method="dpso")
