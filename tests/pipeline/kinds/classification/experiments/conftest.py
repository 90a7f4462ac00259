from typing import ClassVar

import numpy as np
import pandas as pd
import pytest


def make_people(size, seed=0, groups=("a", "b")):
    """Each later group has higher features, and so more positive labels."""
    random = np.random.default_rng(seed)
    code = random.integers(len(groups), size=size)
    lead = code / (len(groups) - 1)
    skill = random.normal(size=size) + 0.4 * lead
    wealth = random.normal(size=size) + 1.5 * lead
    town = np.where(random.random(size) < 0.3 + 0.3 * lead, "north", "south")
    chance = 1 / (1 + np.exp(1.2 - 1.8 * skill - 0.9 * wealth))
    label = (random.random(size) < chance).astype(int)
    return pd.DataFrame(
        {"group": np.array([*groups])[code], "skill": skill, "wealth": wealth, "town": town, "y": label}
    )


PEOPLE = make_people(3000)


def options_with(*models, **options):
    """The options of an experiment on 600 of the people, unless told otherwise."""
    return {
        "data": PEOPLE[:600],
        "label": "y",
        "sensitive": "group",
        "jobs": 1,
        "models": list(models),
    } | options


class Spy:
    """Keeps the rows that it learned from, and each set of rows that it was asked about."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.training = X.copy()
        X.iloc[:, 0] = 0  # it must harm no other trial

    def predict(self, X):
        self.seen.append((self.training, X))
        return X["skill"] > 0


@pytest.fixture(scope="session")
def people():
    return PEOPLE


@pytest.fixture
def run(warehouse):
    return lambda *models, **options: warehouse.experiment("e", **options_with(*models, **options))


@pytest.fixture
def trials(warehouse):
    return lambda where="true": warehouse.sql(f"SELECT * FROM e.trials WHERE {where}").to_pandas()
