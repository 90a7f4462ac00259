import numpy as np
import pandas as pd
import pytest

import evenhand

# Connecticut v. Teal, 457 U.S. 440 (1982): the candidates, those who passed the exam, and those promoted.
TEAL = {"Black": (48, 26, 11), "White": (259, 206, 35)}
STAGES = ["screen", "test", "offer"]


def of_counts(counts, stages, attribute="race"):
    """Returns applications, given for each group how many entered and how many passed each stage."""
    rows = []
    for group, (entered, *passed) in counts.items():
        for number in range(entered):
            row = {attribute: group}
            for stage, came, passing in zip(stages, [entered, *passed], passed, strict=False):
                row[stage] = None
                if number < came:
                    row[stage] = "yes" if number < passing else "no"
            rows.append(row)
    return pd.DataFrame(rows)


def random_applications(seed, size=1500, withdrawing=(0.08, 0.08, 0.08)):
    """Three teams, of which the last passes the test less often. Some withdraw at each stage."""
    random = np.random.default_rng(seed)
    team = random.integers(3, size=size)
    table = pd.DataFrame({"team": np.array(["a", "b", "c"])[team], "site": random.choice(["x", "y"], size)})
    going = np.ones(size, bool)
    for stage in STAGES:
        passes = random.random(size) < np.where((team == 2) & (stage == "test"), 0.35, 0.7)
        answers = np.where(passes, "yes", "no").astype(object)
        answers[random.random(size) < np.array(withdrawing)[team]] = "Withdrew"
        table[stage] = np.where(going, answers, None)
        going &= answers == "yes"
    return table


@pytest.fixture(scope="module")
def funnels(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("funnels"))


@pytest.fixture(scope="module")
def teal(funnels):
    return funnels.funnel("teal", data=of_counts(TEAL, ["exam", "promotion"]), stages="exam,promotion")


@pytest.fixture(scope="module")
def applications():
    return random_applications(0)


@pytest.fixture(scope="module")
def audit(funnels, applications):
    return funnels.funnel("teams", data=applications, stages=STAGES, exclude="Withdrew", sensitive="team")
