"""Dates as controls, against the tenure that pandas works out from them."""

import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from tests.staff import ROWS, by_sex, staff

FORMS = {
    "iso": "%Y-%m-%d",
    "timed": "%Y-%m-%dT%H:%M:%S",
    "british": "%d/%m/%Y",
    "american": "%m/%d/%Y",
    "swiss": "%d.%m.%Y",
    "named": "%d %b %Y",
    "in_full": "%B %d, %Y",
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    data = staff()
    days = (data["tenure"] * 365).round().where(data.index != 7)
    began = pd.Timestamp("2025-04-05") - pd.to_timedelta(days, "D")
    columns = {name: began.dt.strftime(form) for name, form in FORMS.items()}
    data = data[["sex", "pay"]].assign(
        days=days,
        short=began.dt.strftime("%d/%m/%y"),
        either=[f"{1 + row % 12}/{1 + row % 11}/2020" for row in range(ROWS)],
        stray=columns["iso"].fillna("soon"),
        **columns,
    )
    return evenhand.open(tmp_path_factory.mktemp("dates")).amounts("a", data=data, amount="pay")


def gap(audit, controls):
    return next(row for row in by_sex(audit, controls) if row["adjusted_difference"])["adjusted_difference"]


@pytest.mark.parametrize("name", FORMS)
def test_a_start_date_does_what_tenure_does(audit, name):
    assert gap(audit, name) == pytest.approx(gap(audit, "days"))


def test_and_so_does_its_square(audit):
    assert gap(audit, "iso,iso^2") == pytest.approx(gap(audit, "days,days^2"))


@pytest.mark.parametrize("name", ["short", "either", "stray"])
def test_dates_that_would_need_a_guess_are_refused(audit, name):
    with pytest.raises(EvenhandError, match="cannot all be read in just one way"):
        by_sex(audit, name)


def test_a_gap_is_explained_by_a_date(audit):
    assert "iso" in str(audit.explain("sex", controls="iso"))


def test_dates_are_among_the_likely_controls(audit):
    with pytest.raises(EvenhandError, match=r"likely ones are .*\biso\b"):
        audit.explain("sex")
