"""Small generated staffs, in which women are mostly in the lower jobs."""

import numpy as np
import pandas as pd

CONTROLS = "job,tenure"


def staff(people=600, *, seed=0, of_women=0.0, of_older_women=0.0):
    """The gaps are in log pay, and ten times as wide in the log odds of promotion."""
    random = np.random.default_rng(seed)
    is_woman = random.random(people) < 0.5
    is_older = random.random(people) < 0.4
    job = random.binomial(5, np.where(is_woman, 0.3, 0.7))
    tenure = random.gamma(3, 2, people)
    gap = is_woman * (of_women + of_older_women * is_older)
    level = 0.15 * job + 0.01 * tenure
    return pd.DataFrame(
        {
            "sex": np.where(is_woman, "F", "M"),
            "age": np.where(is_older, "older", "younger"),
            "site": random.choice(["north", "south"], people),
            "job": [f"job {each}" for each in job],
            "tenure": tenure,
            "w": random.uniform(0.5, 3, people),
            "pay": 30_000 * np.exp(level + gap + random.normal(0, 0.03 + 0.01 * job)),
            "promoted": (random.logistic(size=people) < 4 * level - 1.5 + 10 * gap).astype(int),
        }
    )


def audit_of_pay(warehouse, data, **options):
    unused = ["promoted"] if options.get("weight") else ["promoted", "w"]
    options = {"amount": "pay", "sensitive": "sex"} | options
    return warehouse.amounts("a", data=data.drop(columns=unused), **options)


def audit_of_promotions(warehouse, data, **options):
    kept = data.drop(columns=["pay", "w"])
    return warehouse.classify("a", data=kept, prediction="promoted", sensitive="sex", **options)
