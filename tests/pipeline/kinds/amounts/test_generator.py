"""A generated payroll: what was planted in it is there, and nothing else is."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_pipeline.kinds.amounts.generator import generate_payroll
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe


def generated(**options):
    return generate_payroll(PayrollRecipe(**options))["payroll"].to_pandas()


def ratio_among_the_alike(frame):
    """Women's pay over men's, by a plain regression."""
    numbers = [frame.sex == "Female", frame.grade, frame.tenure, frame.tenure**2]
    design = np.column_stack([*numbers, pd.get_dummies(frame[["job_title", "location"]])]).astype(float)
    return np.exp(np.linalg.lstsq(design, np.log(frame.base_pay), rcond=None)[0][0])


@pytest.fixture(scope="module")
def many():
    return generated(rows=30_000)


def test_three_per_cent_is_left_among_those_alike(many):
    assert ratio_among_the_alike(many) == pytest.approx(0.97, abs=0.003)


def test_the_gap_is_three_times_as_wide_in_sales(many):
    assert ratio_among_the_alike(many[many.department == "Sales"]) == pytest.approx(0.97**3, abs=0.005)


def test_jobs_account_for_most_of_the_gap(many):
    means = many.groupby("sex").base_pay.mean()
    assert 0.85 < means["Female"] / means["Male"] < 0.91


@pytest.mark.parametrize("gap", [0, 0.1])
def test_a_uniform_gap_is_the_same_in_sales(gap):
    frame = generated(rows=20_000, gap=gap, uniform=True)
    assert ratio_among_the_alike(frame[frame.department == "Sales"]) == pytest.approx(1 - gap, abs=0.006)


@pytest.mark.parametrize("titles", [2, 200])
def test_every_job_title_has_an_employee(titles):
    assert generated(rows=200, titles=titles).job_title.nunique() == titles


def test_about_half_get_no_bonus(many):
    assert 0.4 < (many.bonus == 0).mean() < 0.7


def test_nobody_joined_as_a_child(many):
    assert (many.age - many.tenure).min() >= 18


def test_more_titles_than_employees_are_refused(tmp_path):
    with pytest.raises(evenhand.EvenhandError, match="cannot hold 30 job titles"):
        evenhand.generate_payroll(tmp_path, rows=20, titles=30)
