"""Rates of interest, which are written as 6.5 more often than as 6.5%."""

import numpy as np
import pandas as pd
import pytest


def loans(warehouse, name, *, level=6.0, **options):
    amounts = level * (np.repeat([1, 1.1], 50) + np.tile(np.linspace(0, 0.05, 50), 2))
    data = pd.DataFrame({"race": np.repeat(["a", "b"], 50), "term": [15, 30] * 50, name: amounts})
    return warehouse.amounts("a", data=data, amount=name, **options)


@pytest.mark.parametrize("name", ["rate", "APR", "interest_rate", "Margin %"])
def test_a_gap_in_percentages_is_a_difference(warehouse, name):
    assert "a difference of +0.60" in loans(warehouse, name, adverse=True).groups("race").findings[0]


def test_a_rate_that_is_money_goes_by_per_cent(warehouse):
    assert "9.8% higher" in loans(warehouse, "room rate", level=120, adverse=True).groups("race").findings[0]


def test_rates_are_not_added_up_to_a_cost(warehouse):
    assert "comes to" not in str(loans(warehouse, "rate", adverse=True).explain("race", controls="term"))


@pytest.mark.parametrize(
    ("name", "adverse", "is_noted"),
    [("rate", False, True), ("premium", False, True), ("rate", True, False), ("hourly rate", False, False)],
)
def test_a_charge_that_is_taken_for_a_benefit_is_noted(warehouse, name, adverse, is_noted):
    notes = " ".join(loans(warehouse, name, adverse=adverse).notes)
    assert ("taken to be better" in notes) == is_noted


def test_rates_side_by_side_have_their_differences(warehouse):
    assert "+0.60" in str(loans(warehouse, "rate", adverse=True).compare(by="race"))
