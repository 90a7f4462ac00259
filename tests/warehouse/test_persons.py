"""What a run says of the people behind its rows."""

import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.groups.observations import LeftOut
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.persons import is_a_persons_id


@pytest.mark.parametrize(
    "name",
    [
        *("user_id", "Candidate ID", "applicant_no", "email", "E-mail address", "Employee Number", "EmpID"),
        *("userid", "Applicant #", "SSN", "hashed_email", "PersonUUID", "candidate", "patient.id"),
    ],
)
def test_a_name_of_a_persons_id(name):
    assert is_a_persons_id(name, distinct=40)


@pytest.mark.parametrize(
    "name",
    [
        *("job_ad_id", "requisition_id", "store_id", "firstname", "application_id", "recruiter_email"),
        *("hiring manager id", "has_email_address", "number of employees", "employee type", "employer_id"),
    ],
)
def test_a_name_of_something_else(name):
    assert not is_a_persons_id(name, distinct=40)


@pytest.mark.parametrize("name", ["applicant", "email"])
def test_a_yes_or_no_is_no_id(name):
    assert not is_a_persons_id(name, distinct=2)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    """Its audit has a run without the column of people, and then one with it."""
    people = [(f"p{number}", "fm"[number % 2], "yes" if number < 9 else "no") for number in range(40)]
    undecided = [("q", "f", "Withdrew")] * 3 + [("r", "m", None)]
    table = pd.DataFrame(people * 5 + undecided, columns=["user_id", "sex", "hired"])
    opened = evenhand.open(tmp_path_factory.mktemp("audits"))
    options = {"data": table, "prediction": "hired", "exclude": ["Withdrew", "(blank)", "Open"]}
    opened.classify("a", **options)
    opened.classify("a", person="user_id", **options)
    return opened


def warnings(result):
    return " ".join(result.warnings)


def test_results_warn_of_an_id_that_repeats(warehouse):
    assert "only 40 different values in 200 rows" in warnings(warehouse["a@1"].groups("sex"))


def test_a_gate_says_that_only_one_run_goes_by_people(warehouse):
    result = warehouse["a"].check("sex", require="selection_rate>=@previous-0.1")
    assert "a@1 counts each row as a different person" in warnings(result)


def test_so_does_the_history(warehouse):
    assert "a@1 counts each row as a different person" in warnings(warehouse["a"].history("sex"))


def test_sql_has_the_persons_own_id(warehouse):
    rows = warehouse.sql("SELECT person FROM a.predictions WHERE id = '42'")
    assert [row["person"] for row in rows] == ["p1"]


def test_the_rows_left_out_are_counted_by_value(warehouse):
    run = warehouse["a"]._run
    left_out = outcomes_of(run, kind_of(run).question()).left_out()
    assert left_out == [LeftOut("No decision: Withdrew", 3), LeftOut("No decision: (blank)", 1)]
