"""A generated payroll. The jobs that women and men hold account for most of its gap, and some is left.

The logarithm of base pay is a sum of terms for the job title, grade, location, tenure and its square, and
sex, with normal noise. So a regression on those controls estimates the gap that was planted.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline import progress
from evenhand_pipeline.generated_columns import drawn, numbered
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


class Job(NamedTuple):
    """A job title.

    Attributes:
        staff: How many in a thousand hold it.
        grade: The lowest of its three grades.
        premium: What it pays beyond its grade, in logarithms.
        women: The share of its holders who are women.
        bonus: The share of them who get a bonus.
    """

    title: str
    department: str
    category: str
    staff: int
    grade: int
    premium: float
    women: float
    bonus: float


UNEVEN_DEPARTMENT = "Sales"
JOBS = (
    Job("Account executive", "Sales", "Sales staff", 70, 3, 0.02, 0.44, 0.9),
    Job("Support agent", "Customer service", "Clerical staff", 105, 1, 0.0, 0.62, 0.15),
    Job("Software engineer", "Engineering", "Professionals", 85, 4, 0.08, 0.33, 0.6),
    Job("Warehouse operative", "Operations", "Operators", 90, 1, 0.02, 0.4, 0.1),
    Job("Accountant", "Finance", "Professionals", 35, 4, 0.0, 0.54, 0.5),
    Job("Operations manager", "Operations", "Managers", 30, 5, 0.02, 0.38, 0.85),
    Job("HR adviser", "People", "Professionals", 30, 3, -0.02, 0.7, 0.35),
    Job("Sales representative", "Sales", "Sales staff", 65, 2, 0.0, 0.52, 0.85),
    Job("Support specialist", "Customer service", "Clerical staff", 55, 2, -0.02, 0.6, 0.2),
    Job("Test engineer", "Engineering", "Technicians", 40, 3, 0.03, 0.44, 0.4),
    Job("Machine operator", "Operations", "Operators", 60, 2, 0.0, 0.36, 0.1),
    Job("Accounts clerk", "Finance", "Clerical staff", 40, 1, 0.03, 0.68, 0.15),
    Job("Sales manager", "Sales", "Managers", 25, 5, 0.06, 0.38, 0.95),
    Job("Service manager", "Customer service", "Managers", 22, 4, -0.01, 0.54, 0.7),
    Job("Data analyst", "Engineering", "Professionals", 35, 3, 0.05, 0.46, 0.45),
    Job("Maintenance technician", "Operations", "Technicians", 40, 3, 0.0, 0.26, 0.25),
    Job("Financial analyst", "Finance", "Professionals", 25, 4, 0.04, 0.46, 0.6),
    Job("HR administrator", "People", "Clerical staff", 25, 1, 0.02, 0.76, 0.1),
    Job("Engineering manager", "Engineering", "Managers", 22, 6, 0.1, 0.28, 0.9),
    Job("Planner", "Operations", "Professionals", 28, 3, -0.02, 0.52, 0.3),
    Job("Recruiter", "People", "Professionals", 20, 2, 0.04, 0.66, 0.5),
    Job("IT technician", "Engineering", "Technicians", 30, 2, 0.03, 0.34, 0.2),
    Job("Finance manager", "Finance", "Managers", 13, 6, 0.06, 0.42, 0.9),
    Job("Director", "Operations", "Managers", 10, 8, 0.25, 0.3, 1.0),
)
ETHNICITIES = {"Asian": 0.14, "Black": 0.1, "Mixed": 0.05, "White": 0.67, "Prefer not to say": 0.04}
# Each one's share of the staff, and what it adds to the logarithm of pay.
LOCATIONS = {"Leeds": (0.35, 0.0), "London": (0.25, 0.12), "Manchester": (0.25, 0.02), "Remote": (0.15, 0.01)}

PAY_AT_GRADE_1 = 25_000
# All in logarithms of pay.
PER_GRADE = 0.16
PER_YEAR = 0.012
PER_YEAR_SQUARED = -0.0002
SPREAD_OF_PAY = 0.06
SPREAD_OF_FURTHER_TITLES = 0.04
SPREAD_OF_BONUS = 0.45

TIMES_AS_WIDE = 3  # the gap in the uneven department, over the average gap
BONUS_PER_GRADE = 0.02  # as a share of base pay
PART_TIME = (0.5, 0.6, 0.8)


def generate_payroll(recipe: PayrollRecipe) -> dict[str, pa.Table]:
    """Returns the table `payroll`. Its amounts are for a year of full-time work."""
    random = np.random.default_rng(recipe.seed)
    progress.report("Generating the payroll")
    rows = recipe.rows
    jobs = _jobs(random, recipe.titles)
    staff = jobs["staff"].to_numpy()
    holders = 1 + random.multinomial(rows - recipe.titles, staff / staff.sum())
    job = jobs.take(random.permutation(np.repeat(np.arange(recipe.titles), holders)))

    is_woman = random.random(rows) < job["women"].to_numpy()
    lowest_grade = job["grade"].to_numpy()
    age = np.clip(np.rint(18 + 2 * lowest_grade + random.gamma(3.5, 4.6, rows)), 18, 66).astype(np.int64)
    tenure = np.round((age - 18) * random.beta(1.3, np.where(is_woman, 3.4, 3.0)), 1)
    grade = lowest_grade + random.binomial(2, np.minimum(0.2 + 0.02 * tenure, 0.8))
    shares, allowances = zip(*LOCATIONS.values(), strict=True)
    location = random.choice(len(LOCATIONS), rows, p=shares)

    log_pay = np.log(PAY_AT_GRADE_1) + job["premium"].to_numpy() + PER_GRADE * (grade - 1)
    log_pay += np.array(allowances)[location] + PER_YEAR * tenure + PER_YEAR_SQUARED * tenure**2
    log_pay += is_woman * _log_gaps(recipe, job["department"]) + random.normal(0, SPREAD_OF_PAY, rows)
    base_pay = np.exp(log_pay)
    columns = {
        "employee_id": numbered("E", rows),
        "sex": pc.if_else(is_woman, "Female", "Male"),
        "ethnicity": drawn(random, ETHNICITIES, rows),
        "age": age,
        "tenure": tenure,
        "department": job["department"],
        "job_title": job["title"],
        "grade": grade,
        "category": job["category"],
        "location": pa.array(list(LOCATIONS)).take(location),
        "fte": _fractions_of_full_time(random, is_woman),
        "base_pay": _in_tens(base_pay),
        "bonus": _in_tens(base_pay * _bonus_rates(random, job["bonus"].to_numpy(), grade)),
    }
    return {"payroll": pa.table(columns)}


def _jobs(random: np.random.Generator, count: int) -> pa.Table:
    """Returns so many jobs. Beyond those that are listed, each is a numbered variant of one."""
    jobs = []
    for number in range(count):
        variant, place = divmod(number, len(JOBS))
        job = JOBS[place]
        if variant:
            premium = job.premium + random.normal(0, SPREAD_OF_FURTHER_TITLES)
            job = job._replace(title=f"{job.title} {variant + 1}", premium=premium)
        jobs.append(job._asdict())
    return pa.Table.from_pylist(jobs)


def _log_gaps(recipe: PayrollRecipe, department: pa.ChunkedArray) -> Floats:
    """Returns what each employee's log pay would lose if they were a woman. Its mean is the recipe's gap."""
    multiples = np.ones(recipe.rows)
    is_uneven = pc.equal(department, UNEVEN_DEPARTMENT).to_numpy()
    if not recipe.uniform:
        share = is_uneven.mean()
        widest = min(TIMES_AS_WIDE, 1 / share)  # or, with few titles, women elsewhere would be paid more
        multiples = np.where(is_uneven, widest, (1 - widest * share) / (1 - share))
    log_gaps: Floats = multiples * np.log1p(-recipe.gap)
    return log_gaps


def _fractions_of_full_time(random: np.random.Generator, is_woman: Flags) -> Floats:
    is_part_time = random.random(len(is_woman)) < np.where(is_woman, 0.24, 0.08)
    return np.where(is_part_time, random.choice(PART_TIME, len(is_woman)), 1.0)


def _bonus_rates(random: np.random.Generator, chance: Floats, grade: Integers) -> Floats:
    """Returns each bonus as a share of base pay. Sex plays no part in it, but through the job."""
    rates = BONUS_PER_GRADE * grade * random.lognormal(0, SPREAD_OF_BONUS, len(grade))
    return np.where(random.random(len(grade)) < chance, rates, 0)


def _in_tens(amounts: Floats) -> Integers:
    return np.round(amounts, -1).astype(np.int64)
