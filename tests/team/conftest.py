import numpy as np
import pandas as pd
import pytest

from evenhand._team.workshop import Workshop
from evenhand_dashboard.app import create_app
from evenhand_dashboard.door.site import Site

PASSWORD = "four plain words here"


def applicants(size=600, seed=0, rates=(0.5, 0.3)):
    random = np.random.default_rng(seed)
    sex = random.choice(["m", "f"], size)
    return pd.DataFrame(
        {
            "id": [f"person-{n}" for n in range(size)],
            "sex": sex,
            "race": random.choice(["a", "b", "c"], size),
            "age": random.integers(20, 70, size),
            "hired": random.random(size) < np.where(sex == "m", *rates),
        }
    )


def app_of(store, **site):
    return create_app(store, Workshop(store), Site(**site))


@pytest.fixture
def store(warehouse):
    warehouse.classify("hiring", data=applicants(), prediction="hired", sensitive="sex")
    return warehouse._store
