import numpy as np
import pandas as pd
import pytest

import evenhand


@pytest.fixture(scope="session")
def of_amounts(tmp_path_factory):
    """For audits that several tests ask. Each has a name of its own."""
    return evenhand.open(tmp_path_factory.mktemp("amounts"))


@pytest.fixture(scope="session")
def staff():
    """Women are paid a fifth less. Pay is in thousands, so many are tied, and weights rise with it."""
    random = np.random.default_rng(0)
    size = 600
    sex = random.choice(["F", "M"], size)
    grade = random.integers(1, 5, size)
    pay = np.round(30_000 * np.where(sex == "F", 0.8, 1) * 1.2**grade * random.lognormal(0, 0.3, size), -3)
    return pd.DataFrame(
        {
            "sex": sex,
            "grade": grade,
            "age": random.integers(20, 30, size) + 8 * grade,
            "religion": random.choice(["a", "b"], size),
            "pay": pay,
            "bonus": np.where(random.random(size) < 0.3, pay / 10, 0),
            "w": np.ceil(pay / 20_000),
        }
    )


@pytest.fixture(scope="session")
def plain(of_amounts, staff):
    return of_amounts.amounts(
        "plain", data=staff.drop(columns="w"), amount=["pay", "bonus"], variable="bonus"
    )


@pytest.fixture(scope="session")
def weighted(of_amounts, staff):
    return of_amounts.amounts("weighted", data=staff.drop(columns="bonus"), amount="pay", weight="w")
