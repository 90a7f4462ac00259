import re

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.store.folder import Store

SPREAD = np.linspace(-1, 1, 41)


def two_groups(warehouse, women, men, **options):
    data = pd.DataFrame({"sex": ["F"] * len(women) + ["M"] * len(men), "pay": np.r_[women, men]})
    return warehouse.amounts("a", data=data, amount="pay", **options).groups("sex", reference="sex=M")


def with_the_unasked(folder, by):
    run = Store(folder).run("plain")
    outcomes = outcomes_of(run, question_for(run, {"by": by}))
    return findings.find(group_table(outcomes), findings.attribute_cells(outcomes))


@pytest.mark.parametrize(
    ("amount", "shown"),
    [
        (61_061.2, "61,061"),
        (6348.5, "6,349"),
        (17.578, "17.58"),
        (0.04251, "0.0425"),
        (2e12, "2,000,000,000,000"),
    ],
)
def test_amounts_are_written_in_full(warehouse, amount, shown):
    assert f"mean: {shown} (" in str(two_groups(warehouse, [amount] * 20, [amount] * 20))


def test_a_gap_is_said_in_per_cent(warehouse):
    finding = two_groups(warehouse, 20 + SPREAD, 25 + SPREAD).findings[0]
    assert finding.startswith(
        "The mean pay is 20.00 for 41 people with sex “F”, against 25.00 for 41 with sex “M”: 20.0% lower (by"
    )


@pytest.mark.parametrize(("own", "upshot"), [(20, "in their favour"), (30, "to their disadvantage")])
def test_less_of_an_adverse_amount_is_better(warehouse, own, upshot):
    assert upshot in two_groups(warehouse, own + SPREAD, 25 + SPREAD, adverse=True).findings[0]


def test_amounts_below_zero_get_a_difference(warehouse):
    assert "a difference of −5.00" in two_groups(warehouse, SPREAD - 3, 2 + SPREAD).findings[0]


@pytest.mark.parametrize("caution", ["point opposite ways", "a few extreme amounts"])
def test_one_huge_amount_gets_a_caution(warehouse, caution):
    assert caution in " ".join(two_groups(warehouse, [*(20 + SPREAD), 900], 25 + SPREAD).findings)


def test_a_gap_that_is_there_without_it_gets_none(warehouse):
    said = " ".join(two_groups(warehouse, 20 + SPREAD, [*(25 + SPREAD), 60]).findings)
    assert not re.search("opposite|extreme", said)


def test_two_medians_of_nothing_are_no_reassurance(plain):
    assert "can show no gap" in plain.groups("sex", model="bonus", measure="median").findings[-1]


def test_strata_warn_of_weights_that_rise_with_pay(warehouse):
    pay = np.random.default_rng(0).lognormal(10, 0.5, 400)
    data = pd.DataFrame({"sex": ["F", "M"] * 200, "site": np.repeat(["a", "b"], 200), "pay": pay, "w": pay})
    audit = warehouse.amounts("a", data=data, amount="pay", weight="w")
    assert "The weights go with the amounts" in " ".join(audit.groups("sex", within="site").findings)


def test_few_known_amounts_in_a_large_group_get_a_warning(warehouse):
    table = two_groups(warehouse, [20, 21, 22, *[np.nan] * 30], 25 + SPREAD)
    assert "The mean pay rests on fewer than 20 people in sex F" in " ".join(table.warnings)


@pytest.mark.parametrize("model", ["pay", "bonus"])
def test_tables_fit_a_terminal(plain, model):
    rules = [line for line in str(plain.groups("sex", model=model)).splitlines() if line.startswith("---")]
    assert [len(rule) <= 100 for rule in rules] == [True, True]


def test_a_gap_by_grade_is_no_finding_unasked(of_amounts, plain):
    about = {
        finding.group.attributes for finding in with_the_unasked(of_amounts.folder, "sex") if finding.group
    }
    assert about == {("sex",), ("age",)}


def test_what_was_asked_leads_even_with_no_gap(of_amounts, plain):
    assert "religion" in with_the_unasked(of_amounts.folder, "religion")[0].sentence


def test_a_gap_in_amounts_that_never_vary_has_no_interval_in_words(warehouse):
    assert "10.0% lower. " in two_groups(warehouse, [900] * 30, [1000] * 30).findings[0]


def test_a_small_firm_is_told_how_to_compare_its_groups(warehouse):
    table = two_groups(warehouse, 20 + np.arange(15), 25 + np.arange(20))
    assert "To compare groups of under 20, lower min_size" in " ".join(table.findings)


def test_one_correction_leaves_a_gap_in_per_cent(warehouse):
    assert "% lower (by" in two_groups(warehouse, [-5, *[20, 21] * 30], [30, 31] * 30).findings[0]


def test_an_amount_that_is_often_negative_goes_by_difference(warehouse):
    assert "a difference of" in two_groups(warehouse, [-5, 20, 21] * 20, [30, 31] * 30).findings[0]


def test_a_correction_that_makes_a_mean_negative_gives_no_per_cent(warehouse):
    table = two_groups(warehouse, [-5000, *[20, 21] * 30], [30, 31] * 30)
    assert not re.search(r"[0-9]{3}(\.[0-9])?% lower", " ".join(table.findings))


def test_a_reference_without_its_attribute_is_shown_with_it(warehouse):
    data = pd.DataFrame({"sex": ["F"] * 40 + ["M"] * 30, "pay": np.arange(70) + 20})
    with pytest.raises(evenhand.EvenhandError, match='like "sex=M"'):
        warehouse.amounts("a", data=data, amount="pay").groups("sex", reference="M")


@pytest.mark.parametrize(("highest", "is_said"), [(2_000_000, True), (31_000, False)])
def test_a_reference_that_is_far_behind_is_not_passed_off_as_the_best(warehouse, highest, is_said):
    pay = 30_000 + 1_000 * SPREAD
    data = pd.DataFrame({"sex": ["F"] * 41 + ["M"] * 41, "pay": np.r_[pay, pay[:-1], highest]})
    table = warehouse.amounts("a", data=data, amount="pay").groups("sex")
    assert ("the reference itself is far behind those with sex “M”" in " ".join(table.findings)) is is_said
