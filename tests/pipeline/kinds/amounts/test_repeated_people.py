"""A row for each person in each period, with no word of it from the user."""

import numpy as np
import pandas as pd
import pytest

PEOPLE = np.repeat(np.arange(60), 6)
WARNING = "The 360 rows seem to be of 60 people"


def monthly(**columns):
    months = np.tile(np.arange(1, 7), 60)
    sexes = np.where(PEOPLE % 2, "f", "m")
    return pd.DataFrame({"sex": sexes, "Pay month": months, "pay": 3000 + 7 * PEOPLE, **columns})


def warnings(warehouse, data, **options):
    audit = warehouse.amounts("a", data=data, amount="pay", sensitive="sex", **options)
    return " ".join(audit.groups(by="sex").warnings)


@pytest.mark.parametrize("column", ["emp", "Personalnummer", "Name"])
def test_people_are_found_whatever_their_column_is_called(warehouse, column):
    assert WARNING in warnings(warehouse, monthly(**{column: [f"A B{number}" for number in PEOPLE]}))


def test_naming_the_person_ends_the_warning(warehouse):
    assert WARNING not in warnings(warehouse, monthly(emp=PEOPLE), person="emp")


def test_an_id_that_is_known_by_its_name_is_warned_of_once(warehouse):
    assert warnings(warehouse, monthly(employee_id=PEOPLE)).count("a different person") == 1


def test_a_column_whose_values_have_both_sexes_is_of_no_person(warehouse):
    assert WARNING not in warnings(warehouse, monthly(desk=PEOPLE, sex=["f", "m"] * 180))


def test_a_job_that_recurs_within_a_period_is_no_person(warehouse):
    assert "seem to be of" not in warnings(warehouse, monthly(job=PEOPLE % 12))
