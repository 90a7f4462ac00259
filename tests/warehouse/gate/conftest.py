import numpy as np
import pandas as pd
import pytest

import evenhand

TEAMS = {"high": (300, 500), "low": (100, 500), "near": (11, 30), "tiny": (0, 5), None: (0, 100)}


@pytest.fixture(scope="session")
def shared_warehouse(tmp_path_factory):
    """For audits that several tests ask. Each has a name of its own."""
    return evenhand.open(tmp_path_factory.mktemp("gate"))


@pytest.fixture(scope="session")
def add_run():
    """Adds a run in which each team has so many selected, of so many."""

    def build(warehouse, name, teams=TEAMS, **options):
        rows = []
        for team, (selected, size) in teams.items():
            rows += [(team, n < selected) for n in range(size)]
        people = pd.DataFrame(rows, columns=["team", "hired"])
        return warehouse.classify(name, data=people, prediction="hired", sensitive="team", **options)

    return build


@pytest.fixture(scope="session")
def teams(shared_warehouse, add_run):
    return add_run(shared_warehouse, "teams")


@pytest.fixture
def nodes():
    """Two teams, which the ranker in use treats alike."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {"id": range(4000), "team": random.choice(["a", "b"], 4000), "live": random.random(4000)}
    )
