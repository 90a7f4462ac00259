import json
import pickle

import numpy as np
import pytest

from evenhand_warehouse.groups.after_controls import CAUTION
from tests.staff import by_sex

SOUND = {"controls": "grade,tenure", "categorical": "grade"}


def finding(result, start):
    [sentence] = [each for each in result.findings if start in each]
    return sentence


def test_a_gap_that_is_left_has_the_figures_of_its_row(staff_audit):
    result = by_sex(staff_audit, **SOUND, log=True)
    gap, most, least = (1 - result[0][f"adjusted_ratio{end}"] for end in ("", "_low", "_high"))
    assert f"is {gap:.1%} lower (by {least:.1%} to {most:.1%})" in finding(result, "and against")


def test_the_gap_before_controls_stands_beside_it(staff_audit):
    result = by_sex(staff_audit, **SOUND, log=True)
    assert f"Before controls it is {1 - result[0]['ratio']:.1%} lower." in finding(result, "and against")


def test_a_change_in_who_is_counted_is_told_apart_from_the_controls(staff_audit):
    result = by_sex(staff_audit, "rating")
    gap = 1 - result[0]["same_people_ratio"]
    assert f"among only the people in the fit, it is {gap:.1%} lower" in finding(result, "and against")


def test_a_gap_that_reverses_is_said_to(staff_audit):
    assert "so the gap reverses" in finding(by_sex(staff_audit, **SOUND, model="favoured"), "and against")


def test_with_no_gap_left_what_is_ruled_out_is_said(staff_audit):
    result = by_sex(staff_audit, **SOUND, model="fair", log=True)
    assert "A gap up to that size could be hiding" in finding(result, "no group's")


def test_a_control_that_restates_the_outcome_does_not_clear_anyone(staff_audit):
    assert "But it shows little, since monthly" in finding(by_sex(staff_audit, "monthly"), "no group's")


def test_the_caution_follows_every_figure_that_it_is_about(staff_audit):
    assert by_sex(staff_audit, **SOUND, model="fair").findings[-1] == CAUTION


def test_the_caution_comes_once(staff_audit):
    assert staff_audit.groups("sex,team", **SOUND, model="pay").findings.count(CAUTION) == 1


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("model", ["pay", "fair", "favoured", "bonus"])
def test_the_intervals_and_p_agree(staff_audit, model, log):
    rows = staff_audit.groups("sex,team", **SOUND, model=model, log=log).to_pandas()
    rows = rows.dropna(subset="adjusted_ratio_p_value")
    by_ratio = (rows["adjusted_ratio_low"] > 1) | (rows["adjusted_ratio_high"] < 1)
    by_difference = (rows["adjusted_difference_low"] > 0) | (rows["adjusted_difference_high"] < 0)
    assert np.array_equal([by_ratio, by_difference], [rows["adjusted_ratio_p_value"] < 0.05] * 2)


def test_controls_change_no_other_field(staff_audit):
    plain = by_sex(staff_audit, None)[0]
    row = by_sex(staff_audit, "rating")[0]
    assert {name: row[name] for name in plain} == pytest.approx(plain)


def test_headings_say_after_controls(staff_audit):
    headings = str(by_sex(staff_audit, **SOUND, log=True)).splitlines()[2].split()
    assert headings[-3:] == ["ratio_after_controls", "difference_after_controls", "p_after_controls"]


@pytest.mark.parametrize("shown", [str, lambda result: result._repr_html_(), lambda result: result.to_json()])
def test_every_form_says_whom_the_fit_rests_on(staff_audit, shown):
    assert "The fit rests on 354 of 400 people." in shown(by_sex(staff_audit, "rating"))


def test_json_has_no_key_for_controls_without_them(staff_audit):
    assert "controls" not in json.loads(by_sex(staff_audit, None).to_json())


def test_a_result_can_be_pickled(staff_audit):
    result = by_sex(staff_audit, **SOUND)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_a_table_with_nobody_to_compare_has_no_figures(staff_audit):
    rows = staff_audit.groups("sex", **SOUND, model="pay", min_size=1000)
    assert {row["adjusted_ratio"] for row in rows} == {None}
