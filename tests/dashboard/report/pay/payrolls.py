"""Generated payrolls, and the pay report's figures worked out with pandas alone."""

import numpy as np
import pandas as pd

from tests.dashboard.report import reading


def payroll(seed=0, people=203):
    """Pay has few values, so that there are ties at the edges of the bands."""
    random = np.random.default_rng(seed)
    sex = random.choice(["F", "M"], people)
    return pd.DataFrame(
        {
            "sex": sex,
            "grade": random.choice(["A", "B", "C"], people),
            "origin": random.choice(["north", "south", "east"], people),
            "tenure": random.integers(0, 30, people),
            "base": 1000.0 * (random.integers(20, 32, people) + (sex == "M")),
            "bonus": np.where(random.random(people) < 0.6, random.integers(1, 5000, people), 0),
        }
    )


def staff(*blocks):
    """Takes (sex, grade, people, pay) or (sex, grade, people, pay, how many of them got a bonus)."""
    rows = []
    for sex, grade, people, pay, *recipients in blocks:
        for number in range(people):
            rows.append((sex, grade, pay, 700 + number if number < sum(recipients) else 0))
    return pd.DataFrame(rows, columns=["sex", "grade", "base", "bonus"])


def audit_of(warehouse, data, name="a", **options):
    return warehouse.amounts(name, data=data, amount=["base", "bonus"], variable="bonus", **options)


def words(audit, by=None, **options):
    return reading.words(audit, by, template="pay", **options)


def sheets(audit, by=None, **options):
    """The workbook's tables, each indexed by its first column."""
    tables = reading.sheets(audit, by, template="pay", **options)
    return {name: table.set_index(table.columns[0]) for name, table in tables.items()}


def gap(data, column, how="mean"):
    by_sex = data.groupby("sex")[column].agg(how)
    return 100 * (by_sex["M"] - by_sex["F"]) / by_sex["M"]


def women_in_the_bands(data, column):
    """Everyone stands for the mix of those on the same pay, and is cut in four so that the bands are even."""
    mix = (data["sex"] == "F").groupby(data[column]).transform("mean")
    quarters_of_people = np.repeat(mix.to_numpy()[np.argsort(data[column].to_numpy())], 4)
    return 100 * quarters_of_people.reshape(4, -1).mean(axis=1)
