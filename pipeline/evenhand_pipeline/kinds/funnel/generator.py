"""Generated applications for jobs, whose bottom line hides an uneven stage."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special

from evenhand_pipeline import progress
from evenhand_pipeline.generated_columns import drawn, numbered
from evenhand_pipeline.kinds.funnel.recipe import LAST_STAGES, OPEN, STAGES, WITHDREW, ApplicationsRecipe
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

HARMED = "Black or African American"
UNEVEN_STAGE = STAGES.index("assessment")
DECLINED = "Decline to self-identify"
SEXES = {"Female": 0.47, "Male": 0.49, DECLINED: 0.04}
RACES = {
    "American Indian or Alaska Native": 0.008,
    "Asian": 0.12,
    HARMED: 0.2,
    "Hispanic or Latino": 0.18,
    "Native Hawaiian or Other Pacific Islander": 0.004,
    "Two or More Races": 0.038,
    "White": 0.4,
    DECLINED: 0.05,
}
DEPARTMENTS = {"Customer service": 0.3, "Engineering": 0.15, "Operations": 0.35, "Sales": 0.2}
SOURCES = {"Agency": 0.1, "Careers site": 0.35, "Job board": 0.4, "Referral": 0.15}

USUAL_PASS_RATES = (0.6, 0.62, 0.5, 0.9, 0.62)  # of a middling applicant, before any disparity
# How much of the disparity each stage makes up. They sum to 1, so that the whole is even.
MAKING_UP = (0.14, 0, 0.31, 0.17, 0.38)
# In log odds. A person's merit goes with them to every application, so their rows are not independent.
SPREAD_OF_MERIT = 0.8
SPREAD_OF_DIFFICULTY = 0.3  # among requisitions
SPREAD_OF_POPULARITY = 0.6  # of the logarithm of a requisition's applications
CHANCE_OF_A_LAST_APPLICATION = 0.7
CHANCE_OF_WITHDRAWING = 0.025  # at each stage

FIRST_DAY = np.datetime64("2025-01-01")
DAYS = 365
DAYS_ADVERTISED = 30
DAYS_PER_STAGE = 9  # so what began late in the year is still open at its end


@dataclass(frozen=True)
class _Ends:
    """Where each application ended.

    Attributes:
        passed: How many stages it passed.
        withdrew: Whether it was withdrawn during the next.
        is_open: Whether the next is still to be decided.
    """

    passed: Integers
    withdrew: Flags
    is_open: Flags


def generate_applications(recipe: ApplicationsRecipe) -> dict[str, pa.Table]:
    """Returns the table `applications`, in the order of their dates."""
    random = np.random.default_rng(recipe.seed)
    progress.report("Generating the applications")
    requisition, day = _requisitions_and_days(random, recipe)
    person = _applicants(random, recipe.rows)
    people = int(person.max()) + 1
    race = drawn(random, RACES, people).take(person)
    columns = {
        "application_id": numbered("A", recipe.rows),
        "applicant_id": numbered("P", people).take(person),
        "applied": pa.array(FIRST_DAY + day),
        "requisition": numbered("R", recipe.openings).take(requisition),
        "department": drawn(random, DEPARTMENTS, recipe.openings).take(requisition),
        "source": drawn(random, SOURCES, recipe.rows),
        "sex": drawn(random, SEXES, people).take(person),
        "race": race,
    }

    merit = random.normal(0, SPREAD_OF_MERIT, people)[person]
    difficulty = random.normal(0, SPREAD_OF_DIFFICULTY, recipe.openings)[requisition]
    is_harmed = pc.equal(race, HARMED).to_numpy(zero_copy_only=False)
    passed = _stages_passed(random, merit - difficulty, is_harmed, ratio=1 - recipe.disparity)
    ends = _cut_short(random, passed, day)
    if recipe.layout == "columns":
        columns |= _column_for_each_stage(ends)
    else:
        columns |= _last_stage_and_status(ends)
    return {"applications": pa.table(columns)}


def _requisitions_and_days(
    random: np.random.Generator, recipe: ApplicationsRecipe
) -> tuple[Integers, Integers]:
    """Returns each application's requisition and day of the year. Every requisition has one at least."""
    popularity = random.lognormal(0, SPREAD_OF_POPULARITY, recipe.openings)
    sizes = 1 + random.multinomial(recipe.rows - recipe.openings, popularity / popularity.sum())
    requisition = np.repeat(np.arange(recipe.openings), sizes)
    opened = np.sort(random.integers(DAYS - DAYS_ADVERTISED + 1, size=recipe.openings))
    day = opened[requisition] + random.integers(DAYS_ADVERTISED, size=recipe.rows)
    by_date = np.argsort(day, kind="stable")
    return requisition[by_date], day[by_date]


def _applicants(random: np.random.Generator, rows: int) -> Integers:
    """Returns each application's person. Most apply once, and a few many times."""
    is_a_newcomer = random.random(rows) < CHANCE_OF_A_LAST_APPLICATION
    is_a_newcomer[0] = True
    return random.permutation(np.cumsum(is_a_newcomer) - 1)


def _stages_passed(
    random: np.random.Generator, strength: Floats, is_harmed: Flags, *, ratio: float
) -> Integers:
    """Returns how many stages each application would pass, if it ran its course.

    The disparity is a hurdle of its own, which merit does not help with. The harmed group meets it at one
    stage, and everyone else meets it in parts at the others. So the chance of being hired is the same.
    """
    passed = np.zeros(len(strength), np.int64)
    for stage, usual_rate in enumerate(USUAL_PASS_RATES):
        hurdle = np.where(is_harmed, ratio if stage == UNEVEN_STAGE else 1, ratio ** MAKING_UP[stage])
        chance = special.expit(special.logit(usual_rate) + strength) * hurdle
        passed += (passed == stage) & (random.random(len(strength)) < chance)
    return passed


def _cut_short(random: np.random.Generator, passed: Integers, day: Integers) -> _Ends:
    """Ends some applications at a stage that is not decided: by a withdrawal, or by the end of the year."""
    withdraws_at = random.geometric(CHANCE_OF_WITHDRAWING, len(passed)) - 1
    is_open_at = (DAYS - day) // DAYS_PER_STAGE
    stops_at = np.minimum(withdraws_at, is_open_at)
    is_cut_short = (stops_at <= passed) & (stops_at < len(STAGES))
    withdrew = is_cut_short & (withdraws_at == stops_at)
    return _Ends(np.where(is_cut_short, stops_at, passed), withdrew, is_open=is_cut_short & ~withdrew)


def _outcome(ends: _Ends, rejected: str) -> pa.Array:
    """Returns what became of each application at the first stage that it did not pass."""
    return pc.if_else(ends.withdrew, WITHDREW, pc.if_else(ends.is_open, OPEN, rejected))


def _column_for_each_stage(ends: _Ends) -> dict[str, pa.Array]:
    outcome = _outcome(ends, "no")
    columns = {}
    for number, stage in enumerate(STAGES):
        unless_passed = pc.if_else(ends.passed == number, outcome, None)
        columns[stage] = pc.if_else(ends.passed > number, "yes", unless_passed)
    return columns


def _last_stage_and_status(ends: _Ends) -> dict[str, pa.Array]:
    return {
        "last_stage": pa.array(LAST_STAGES).take(ends.passed),
        "status": pc.if_else(ends.passed == len(STAGES), "Hired", _outcome(ends, "Rejected")),
    }
