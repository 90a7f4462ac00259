"""A generated staff list, with a control of each kind that can go wrong."""

import numpy as np
import pandas as pd

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of

ROWS = 400
WOMEN = 160


def staff():
    """The women come first. They are in lower grades, and are paid 5% less in each."""
    random = np.random.default_rng(0)
    row = np.arange(ROWS)
    is_woman = row < WOMEN
    grade = np.minimum(random.integers(1, 7, ROWS), random.integers(1, 7, ROWS) + 5 * ~is_woman)
    tenure = random.uniform(0, 20, ROWS).round(2)
    fair = np.exp(10 + 0.15 * grade + 0.01 * tenure + random.normal(0, 0.08, ROWS))
    pay = (fair * np.where(is_woman, 0.95, 1)).round()
    hired = pd.Timestamp("2010-01-01") + pd.to_timedelta(row % 90 * 31, "D")

    job = random.choice(["clerk", "driver"], ROWS).astype(object)
    job[:43] = ["nurse"] * 30 + ["aide"] * 10 + ["typist"] * 3
    job[-2:] = ["chair", "pilot"]
    return pd.DataFrame(
        {
            "sex": np.where(is_woman, "F", "M"),
            "team": random.choice(["a", "b", "c"], ROWS),
            "grade": grade,
            "tenure": tenure,
            "months": tenure * 12,
            "job": job,
            "rating": np.where((row < 40) | (row >= ROWS - 6), np.nan, random.normal(size=ROWS)),
            "score": np.where(row < 2, np.nan, random.normal(size=ROWS)),
            "salutation": np.where(is_woman, "Ms", "Mr"),
            "locker": np.where(is_woman ^ (row % 40 == 0), "east", "west"),
            "desk": np.where(is_woman & (row > 0), "front", "back"),
            "height": random.uniform(0, 20, ROWS) + np.where(is_woman, 155, 165),
            "shoe": random.uniform(0, 3, ROWS) + np.where(is_woman, 36, 42),
            "monthly": (pay / 12).round(),
            "bracket": pd.qcut(pay, 4, labels=list("ABCD")).astype(str),
            "badge": [f"b{number}" for number in row],
            "ticket": random.permutation(ROWS) + 100,
            "hired": hired.strftime("%Y-%m-%d"),
            "started": hired.strftime("%Y%m%d").astype(int),
            "age": np.where(row == 5, "unknown", (20 + row % 40).astype(str)),
            "fair": fair,
            "favoured": fair * np.where(is_woman, 1.04, 1),
            "by_scale": 1000.1 * grade + 33.3 * tenure,
            "bonus": np.where(row % 5 == 0, 0, pay * random.uniform(0.05, 0.2, ROWS)),
            "pay": pay,
        }
    )


def audit_of_staff(warehouse, name):
    amounts = ["pay", "fair", "favoured", "by_scale", "bonus"]
    return warehouse.amounts(name, data=staff(), amount=amounts)


def by_sex(audit, controls, **options):
    return audit.groups("sex", reference="sex=M", controls=controls, **({"model": "pay"} | options))


def for_a_report(audit, controls, *, private_under):
    """The group table by sex, of which no note may tell of fewer people."""
    asked = {"by": "sex", "reference": "sex=M", "controls": controls, "model": "pay"}
    question = question_for(audit._run, asked).but(private_under=private_under)
    return group_table(outcomes_of(audit._run, question))
