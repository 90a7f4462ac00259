"""Bins, merges and the order of an attribute's values."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest


def sizes(groups):
    return {next(iter(row.values())): row["size"] for row in groups}


def test_an_edge_belongs_to_the_bin_above_and_missing_comes_last(audit, people):
    age = people["age"]
    assert list(sizes(audit.groups("age", bin={"age": [25, 45]})).items()) == [
        ("under 25", (age < 25).sum()),
        ("25 to under 45", age.between(25, 44).sum()),
        ("45 and over", (age >= 45).sum()),
        (None, age.isna().sum()),
    ]


@pytest.fixture(scope="module")
def by_income(audit):
    return audit.groups("income")


def test_a_number_with_many_values_is_cut_at_its_quartiles(by_income):
    assert list(sizes(by_income).values()) == [75] * 4


def test_the_labels_of_quartiles_are_true(by_income, people):
    lower_edges = [float(label.split()[0]) for label in list(sizes(by_income))[1:]]
    bins = pairwise([0, *lower_edges, np.inf])
    by_label = [people["income"].between(low, high, inclusive="left").sum() for low, high in bins]
    assert list(sizes(by_income).values()) == by_label


def test_a_warning_says_that_quartiles_were_taken(by_income):
    assert "quartiles" in by_income.warnings[0]


def test_values_are_merged_and_renamed(audit, people):
    count = people["team"].value_counts()
    assert sizes(audit.groups("team", merge=["team=65++it's", "team=a:Alpha"])) == {
        "65++it's": count["65+"] + count["it's"],
        "Alpha": count["a"],
        "b": count["b"],
        None: people["team"].isna().sum(),
    }


def test_a_merged_value_stands_where_the_first_of_its_parts_stood(audit):
    assert list(sizes(audit.groups("team", merge="team=it's+a"))) == ["65+", "it's+a", "b", None]


def test_one_value_is_set_against_the_rest_and_missing_stays_apart(audit, people):
    count = people["team"].value_counts()
    assert sizes(audit.groups("team", binary="team=b")) == {
        "b": count["b"],
        "not b": count.sum() - count["b"],
        None: people["team"].isna().sum(),
    }


def test_numbers_sort_as_numbers(audit):
    assert list(sizes(audit.groups("size"))) == ["1", "2", "10"]


@pytest.fixture(scope="module")
def typed(shared_warehouse):
    frame = pd.DataFrame(
        {
            "x": np.float32([0.1, 0.7, 0.9]),
            "year": pd.period_range("2020", periods=3, freq="Y"),
            "band": pd.cut([1, 2, 3], [0, 2, 4]),
            "m": 1.0,
        }
    )
    return shared_warehouse.rank("typed", scores=frame, score="m")


def test_a_single_precision_number_on_an_edge_is_in_the_bin_above(typed):
    assert sizes(typed.groups("x", bin="x=0.7")) == {"under 0.7": 1, "0.7 and over": 2}


def test_periods_keep_their_names(typed):
    assert list(sizes(typed.groups("year"))) == ["2020", "2021", "2022"]


def test_intervals_keep_their_names(typed):
    assert sizes(typed.groups("band")) == {"(0, 2]": 2, "(2, 4]": 1}
