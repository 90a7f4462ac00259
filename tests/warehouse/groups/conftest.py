import numpy as np
import pandas as pd
import pytest

import evenhand
from tests.staff import audit_of_staff
from tests.support import people_from


@pytest.fixture(scope="session")
def people():
    random = np.random.default_rng(0)
    size = 300
    frame = pd.DataFrame(
        {
            "id": [f"n{row}" for row in range(size)],
            "team": random.choice(["a", "b", "65+", "it's", None], size, p=[0.4, 0.3, 0.2, 0.03, 0.07]),
            "size": random.choice([1, 2, 10], size),
            "age": np.where(random.random(size) < 0.05, np.nan, random.integers(18, 70, size)),
            "income": random.lognormal(0, 1, size),
            "old": random.random(size),
        }
    )
    return frame.assign(new=frame["old"] + random.random(size) / 3)


@pytest.fixture(scope="session")
def shared_warehouse(tmp_path_factory):
    """For audits that several tests ask. Each has a name of its own."""
    return evenhand.open(tmp_path_factory.mktemp("groups"))


@pytest.fixture(scope="session")
def audit(shared_warehouse, people):
    return shared_warehouse.rank("people", scores=people, score=["old", "new"])


@pytest.fixture(scope="session")
def three_teams(shared_warehouse):
    """The group table of teams hired at 60%, 45% and 30%."""
    people = people_from(["team"], [("red", 1000, 600), ("green", 1000, 450), ("blue", 1000, 300)])
    return shared_warehouse.classify("teams", data=people, prediction="hired").groups("team")


@pytest.fixture(scope="session")
def two_sexes(shared_warehouse):
    """The group table of a gap that is just significant."""
    people = people_from(["sex"], [("f", 300, 90), ("m", 300, 116)])
    return shared_warehouse.classify("sexes", data=people, prediction="hired").groups("sex")


@pytest.fixture(scope="session")
def staff_audit(shared_warehouse):
    return audit_of_staff(shared_warehouse, "staff")
