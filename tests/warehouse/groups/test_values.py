"""How options name a value."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.groups.values import MAX_GROUPS, MISSING, find_value

# Each column divides ten people alike: five, three, one, and one whose value is missing.
PEOPLE = pd.DataFrame(
    {
        "number": [1.0] * 5 + [2.0] * 3 + [3.0, np.nan],
        "category": pd.Categorical([1] * 5 + [2] * 3 + [3, None]),
        "text": ["1"] * 5 + ["2"] * 3 + ["x", None],
        "text_with_points": ["1.0"] * 5 + ["2.0"] * 3 + ["x", None],
        "both": ["1"] * 5 + ["1.0"] * 3 + ["x", None],
        "truth": pd.array([True] * 5 + [False] * 4 + [None], "boolean"),
        "dummy": [1] * 5 + [0] * 4 + [None],
        "hired": [True, False] * 5,
    }
)
NAMES_OF_THE_FIVE = [
    ("number", 1.0),
    ("category", 1.0),
    ("text", 1.0),
    ("text_with_points", 1),
    ("both", 1),
    ("truth", True),
    ("dummy", True),
]


@pytest.fixture(scope="module")
def coded(shared_warehouse):
    return shared_warehouse.classify("coded", data=PEOPLE, prediction="hired")


@pytest.mark.parametrize(("attribute", "value"), NAMES_OF_THE_FIVE)
def test_a_filter_takes_a_value_as_python_writes_it(coded, attribute, value):
    assert [row["size"] for row in coded.groups(attribute, where={attribute: value})] == [5]


@pytest.mark.parametrize(("attribute", "value"), NAMES_OF_THE_FIVE)
def test_a_reference_takes_a_value_as_python_writes_it(coded, attribute, value):
    rows = coded.groups(attribute, reference={attribute: value}, min_size=1)
    assert [row["size"] for row in rows if row["compared_with"] == f"{attribute}={row[attribute]}"] == [5]


def test_a_merge_takes_values_as_python_writes_them(coded):
    row = coded.groups("number", merge={"number": [1.0, 2.0]})[0]
    assert {row["number"]: row["size"]} == {"1+2": 8}


def test_binary_takes_a_value_as_python_writes_it(coded):
    assert [row["category"] for row in coded.groups("category", binary={"category": 1.0})] == [
        "1",
        "not 1",
        None,
    ]


def test_two_values_that_are_the_same_number_stay_two(coded):
    assert [row["size"] for row in coded.groups("both", where={"both": 1.0})] == [3]


@pytest.mark.parametrize(
    ("attribute", "missing"), [("number", np.nan), ("number", None), ("text", [None]), ("truth", pd.NA)]
)
def test_a_filter_takes_pythons_missing_values_for_missing(coded, attribute, missing):
    assert [row[attribute] for row in coded.groups(attribute, where={attribute: missing})] == [None]


@pytest.mark.parametrize(
    ("name", "missing"),
    [("reference", None), ("reference", np.nan), ("merge", [1, None]), ("binary", np.nan)],
)
def test_elsewhere_a_missing_value_is_refused_as_such(coded, name, missing):
    with pytest.raises(EvenhandError, match="missing value stay a group apart"):
        coded.groups("number", **{name: {"number": missing}})


def test_a_filter_finds_a_number_among_too_many_texts_to_list(warehouse):
    codes = [f"code {n}" for n in range(MAX_GROUPS)] + ["7", "7", "8.0"]
    warehouse.classify("a", data={"code": codes, "hired": np.arange(len(codes)) % 2}, prediction="hired")
    run = warehouse._store.run("a")
    sql = f"FROM {run.scan('subjects')} WHERE {conditions.to_sql(run, ['code=7.0+8'])}"
    assert len(run.query(sql)) == 3


@pytest.mark.parametrize(
    ("name", "labels", "label"),
    [
        ("-3.00", ["-3", "3"], "-3"),
        ("1.0+2.0", ["1+2", "3"], "1+2"),
        ("0", ["false", "true", MISSING], "false"),
        ("None", ["None", MISSING], "None"),
        ("7", ["007"], None),
        ("1.10", ["1.1"], None),
        ("1", ["1.0", "1.00"], None),
        ("True", ["1", "2"], None),
    ],
)
def test_a_name_stands_for_a_label_only_if_there_is_no_doubt(name, labels, label):
    assert find_value(name, labels) == label
