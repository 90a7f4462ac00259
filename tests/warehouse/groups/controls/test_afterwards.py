"""Controls that only those with one outcome have."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    random = np.random.default_rng(0)
    race = np.repeat(["a", "b"], 200)
    approved = random.random(400) < np.where(race == "a", 0.8, 0.5)
    data = pd.DataFrame(
        {
            "loan_id": np.arange(400),
            "race": race,
            "approved": approved,
            "income": np.where(random.random(400) < 0.2, np.nan, random.normal(50, 5, 400)),
            "rate": np.where(approved, random.normal(6, 1, 400), np.nan),
            "reason": np.where(approved, None, random.choice(["debt", "history"], 400)),
        }
    )
    return evenhand.open(tmp_path_factory.mktemp("loans")).classify("a", data=data, prediction="approved")


@pytest.mark.parametrize("control", ["rate", "reason"])
def test_a_control_that_follows_the_decision_is_refused(loans, control):
    with pytest.raises(EvenhandError, match=f"{control} is missing for nearly everyone with one outcome"):
        loans.groups("race", controls=["income", control])


def test_a_control_that_is_missing_at_random_is_taken(loans):
    assert loans.groups("race", controls="income").controls["names"] == ["income"]


def test_neither_it_nor_an_id_is_suggested(loans):
    with pytest.raises(EvenhandError) as refusal:
        loans.explain("race")
    assert [name for name in ("loan_id", "income", "rate") if name in str(refusal.value)] == ["income"]
