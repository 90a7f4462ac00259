"""How groups thin, against counting the rows of the file."""

import pytest

from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.kinds.funnel.options import FunnelQuestion
from evenhand_warehouse.kinds.funnel.thinning import Standing, Thinning
from tests.warehouse.kinds.funnel.conftest import STAGES, random_applications


def courses_of(audit, **question):
    table = group_table(outcomes_of(audit._run, FunnelQuestion.of({"by": "team", **question})))
    return {course.group.values[0]: course for course in Thinning.of(table).courses}


@pytest.mark.parametrize(("seed", "sites"), [(1, "xy"), (2, "x")])
def test_each_standing_is_a_count_of_rows(warehouse, seed, sites):
    table = random_applications(seed)
    audit = warehouse.funnel("a", data=table, stages=STAGES, exclude="Withdrew")
    expected = {}
    for team, rows in table[table.site.isin(list(sites))].groupby("team"):
        withdrawn = (rows[STAGES] == "Withdrew").sum().cumsum()
        expected[team] = [
            Standing(len(rows), (rows[stage] == "yes").sum(), withdrawn[stage]) for stage in STAGES
        ]
    courses = courses_of(audit, where=["site=x"] if sites == "x" else [])
    assert {team: [step.after for step in course.steps] for team, course in courses.items()} == expected


def test_those_who_left_at_an_unknown_stage_are_left_out_from_the_start(warehouse):
    data = {"team": ["a"] * 5, "last": ["Applied", "Screened", "Hired", "Withdrew", "Withdrew"]}
    audit = warehouse.funnel(
        "a", data=data, reached="last", stages="Applied,Screened,Hired", exclude="Withdrew"
    )
    assert courses_of(audit)["a"].start == Standing(entered=5, remaining=3, undecided=2)


def test_one_who_skips_a_stage_still_remains_after_it(warehouse):
    data = {"team": ["a"] * 3, "test": ["yes", "no", "skipped"], "offer": ["no", "", "yes"]}
    audit = warehouse.funnel("a", data=data, stages="test,offer")
    assert [step.after.remaining for step in courses_of(audit)["a"].steps] == [2, 1]


def test_a_group_that_has_no_decision_in_the_end_still_has_a_course(warehouse):
    data = {"team": ["a", "a", "b"], "test": ["yes", "no", "yes"], "offer": ["yes", "", "Withdrew"]}
    audit = warehouse.funnel("a", data=data, stages="test,offer", exclude="Withdrew")
    assert [step.after for step in courses_of(audit)["b"].steps] == [Standing(1, 1, 0), Standing(1, 0, 1)]
