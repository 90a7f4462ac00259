"""A second table of attributes, joined by a column of ids or by two frames' index."""

import pandas as pd
import polars as pl
import pytest

import evenhand
from evenhand import EvenhandError

# Exactly the women are hired, so that any wrong match shows.
PEOPLE = pd.DataFrame({"sex": [*"ffmfmmmf"], "age": range(30, 38)}).assign(hired=lambda f: f["sex"] == "f")
DECISIONS = PEOPLE[["age", "hired"]]
SEXES = PEOPLE[["sex"]]
SHUFFLED = [5, 2, 7, 0, 3, 6, 1, 4]


@pytest.fixture(scope="module")
def joined_by_id(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joined")
    (folder / "d.csv").write_text("applicant_id,hired,hired\n007,yes,x\n7,no,x\nlone,no,x\n")
    (folder / "p.csv").write_text("sex,Applicant_ID\nm,7\nf,007\nf,stranger\n")
    warehouse = evenhand.open(folder / "audits")
    warehouse.classify("d", data=folder / "d.csv", attributes=folder / "p.csv", prediction="hired")
    return warehouse


def test_ids_are_matched_as_they_are_written(joined_by_id):
    subjects = [tuple(row.values()) for row in joined_by_id.sql("FROM d.subjects")]
    assert subjects == [("007", "f"), ("7", "m"), ("lone", None)]


@pytest.mark.parametrize("fate", ["kept with missing attributes: ‹lone›", "left out: ‹stranger›"])
def test_the_unmatched_of_both_tables_are_noted(joined_by_id, fate):
    assert fate in " ".join(joined_by_id["d"].notes)


@pytest.fixture
def join(warehouse):
    def build(decisions, attributes, **options):
        return warehouse.classify("d", data=decisions, attributes=attributes, prediction="hired", **options)

    return build


def selection_rates(audit):
    return {row["sex"]: row["selection_rate"] for row in audit.groups("sex")}


@pytest.mark.parametrize(
    ("decisions", "attributes"),
    [
        pytest.param(DECISIONS, SEXES, id="default"),
        pytest.param(DECISIONS[3:], SEXES[3:], id="filtered"),
        pytest.param(DECISIONS.loc[SHUFFLED], SEXES[::-1], id="both shuffled"),
        pytest.param(DECISIONS, SEXES.loc[SHUFFLED], id="one shuffled"),
        pytest.param(DECISIONS.rename("p{}".format), SEXES.rename("p{}".format)[::-1], id="text"),
        pytest.param(DECISIONS, PEOPLE[["sex", "age"]].astype({"age": float})[::-1], id="a shared column"),
    ],
)
def test_frames_with_the_same_labels_are_joined_by_them(join, decisions, attributes):
    assert selection_rates(join(decisions, attributes)) == {"f": 1, "m": 0}


def test_a_join_by_the_index_is_noted(join):
    assert "were joined by their index, and so row by row" in " ".join(join(DECISIONS, SEXES).notes)


def test_no_note_says_that_the_index_was_left_out(join):
    assert "left out" not in " ".join(join(DECISIONS[3:], SEXES[3:]).notes)


def test_the_index_is_no_attribute(join, warehouse):
    join(DECISIONS[3:], SEXES[3:])
    assert list(next(iter(warehouse.sql("FROM d.subjects")))) == ["id", "age", "sex"]


def test_those_with_no_decision_do_not_shift_the_join(join):
    decisions = DECISIONS.astype({"hired": str})
    decisions.loc[[0, 2], "hired"] = "withdrew"
    assert selection_rates(join(decisions, SEXES[::-1], exclude="withdrew")) == {"f": 1, "m": 0}


def test_a_column_of_ids_comes_before_the_index(join):
    attributes = SEXES.assign(id=range(8)).loc[SHUFFLED].reset_index(drop=True)
    assert selection_rates(join(DECISIONS.assign(id=range(8)), attributes)) == {"f": 1, "m": 0}


@pytest.mark.parametrize(
    ("decisions", "attributes", "message"),
    [
        (DECISIONS, SEXES[:6], "one has 8 rows, and the other 6"),
        (DECISIONS[2:], SEXES, "one has 6 rows, and the other 8"),
        (DECISIONS[2:], SEXES[2:].reset_index(drop=True), "each has 2 labels that the other lacks"),
        (pd.concat([DECISIONS] * 2), pd.concat([SEXES] * 2), "some rows have the same label"),
        (DECISIONS, PEOPLE[["sex", "age"]][::-1].reset_index(drop=True), "differ in age"),
        (DECISIONS, SEXES.rename_axis("person"), "Name a column that both have with id="),
        (DECISIONS, pl.DataFrame({"sex": list(SEXES["sex"])}), "Name a column that both have with id="),
        (DECISIONS.assign(a_id=1, b_id=2), SEXES.assign(a_id=1, b_id=2), "they share: a_id, b_id"),
        (DECISIONS.assign(id=range(8)), {"id": ["x"], "sex": ["f"]}, "none of its ids"),
    ],
)
def test_tables_that_cannot_be_matched_are_refused(join, decisions, attributes, message):
    with pytest.raises(EvenhandError, match=message):
        join(decisions, attributes)
