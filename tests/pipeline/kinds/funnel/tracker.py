"""A generated workbook, laid out as applicant trackers export theirs."""

import numpy as np
import pandas as pd

from tests.spreadsheets import workbook

STAGES = ["Application Review", "Phone Screen", "Work Sample", "Onsite", "Offer"]


def tracker_tables(size=600, seed=0):
    """Returns the applications, and the applicants' own answers. A hire stays at the stage Offer."""
    random = np.random.default_rng(seed)
    person = random.integers(size * 3 // 4, size=size)
    stage = np.minimum(random.geometric(0.4, size) - 1, len(STAGES) - 1)
    status = random.choice(["Rejected", "Withdrew", "Active"], size, p=[0.86, 0.08, 0.06]).astype(object)
    status[(stage == len(STAGES) - 1) & (random.random(size) < 0.7)] = "Hired"
    reason = np.where(status == "Rejected", random.choice(["Skills", "Experience"], size), None)
    applications = pd.DataFrame(
        {
            "Application ID": [f"A{number:04}" for number in range(size)],
            "Candidate ID": [f"C{number:04}" for number in person],
            "Department": random.choice(["Sales", "Support"], size),
            "Stage": np.array(STAGES)[stage],
            "Status": status,
            "Rejection Reason": reason,
        }
    )
    answers = pd.DataFrame({"Candidate ID": applications["Candidate ID"].unique()})
    answers["Gender"] = random.choice(["Female", "Male"], len(answers))
    return applications, answers


def tracker_workbook(size=600):
    applications, answers = tracker_tables(size)
    return workbook(Applications=applications, EEO=answers)
