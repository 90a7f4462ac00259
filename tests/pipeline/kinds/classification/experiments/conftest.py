import numpy as np
import pandas as pd
import pytest

from evenhand_pipeline.kinds.classification.experiments.models import LEARNERS
from evenhand_pipeline.kinds.classification.experiments.models.learner import Sample, Training


def make_people(size, seed=0, groups=("a", "b")):
    """Each later group has higher features, and so more positive labels."""
    random = np.random.default_rng(seed)
    code = random.integers(len(groups), size=size)
    lead = code / (len(groups) - 1)
    skill, wealth = random.normal(size=size) + 0.4 * lead, random.normal(size=size) + 1.5 * lead
    town = np.where(random.random(size) < 0.3 + 0.3 * lead, "north", "south")
    chance = 1 / (1 + np.exp(1.2 - 1.8 * skill - 0.9 * wealth))
    columns = {"skill": skill, "wealth": wealth, "town": town}
    return pd.DataFrame(
        {"group": np.array([*groups])[code], **columns, "y": (random.random(size) < chance) * 1}
    )


@pytest.fixture(scope="session")
def people():
    return make_people(3000)


@pytest.fixture
def train():
    """Fits a built-in model on a frame, and gives a function from a frame to what it predicts."""

    def as_people(frame):
        return Sample(frame.drop(columns=["group", "y"]), frame["group"], frame["group"].to_numpy(str))

    def fit(name, frame, seed=0, **parameters):
        training = Training(
            as_people(frame), frame["y"].to_numpy(), "classification", seed, LEARNERS["logistic"]()
        )
        predict = LEARNERS[name](**parameters).fit(training)
        return lambda other=frame: predict(as_people(other))

    fit.people = as_people
    return fit


@pytest.fixture
def run(warehouse, people):
    def experiment(*models, **options):
        usual = {"data": people[:600], "label": "y", "sensitive": "group", "jobs": 1, "models": list(models)}
        return warehouse.experiment("e", **usual | options)

    return experiment


@pytest.fixture
def trials(warehouse):
    return lambda where="true", audit="e": warehouse.sql(
        f"SELECT * FROM {audit}.trials WHERE {where}"
    ).to_pandas()
