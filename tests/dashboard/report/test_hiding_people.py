"""What a report hides where people recur, and where a decision has stages."""

import numpy as np
import pytest

from evenhand_warehouse.disclosure.hiring import hiring_tables_by_stage
from evenhand_warehouse.kind import kind_of, outcomes_of
from tests.dashboard.report.reading import sheets, whatever_the_run, words
from tests.support import people_from
from tests.warehouse.disclosure.test_across_tables import LARGE, STAGES, generated, of_counts

EVEN = [(sex, race, 40, 20 if race == "White" else 10) for sex in "fm" for race in ("White", "Black")]


def applying(counts, times):
    """Each person of these races applies so many times, and fares the same each time."""
    people = people_from(["sex", "race"], counts).reset_index(names="who")
    return people.loc[people.index.repeat(people.race.map(times).fillna(1))].reset_index(drop=True)


@pytest.fixture(scope="module")
def two_keen(shared):
    rows = applying([*EVEN, ("f", "Asian", 2, 1), ("f", "Other", 4, 2)], {"Asian": 25})
    return shared.classify("keen", data=rows, prediction="hired", person="who")


@pytest.mark.parametrize("template", ["standard", "hiring"])
def test_fifty_rows_of_two_people_are_hidden(two_keen, template):
    tables = sheets(two_keen, ["sex", "race"], template=template)
    assert np.isnan(tables["By race"].set_index("race").selected["Asian"])


@pytest.fixture(scope="module")
def only_two(shared):
    rows = applying([*EVEN, ("f", "Asian", 2, 1)], {"Asian": 25})
    return shared.classify("two", data=rows, prediction="hired", person="who")


def test_the_hiring_tables_leave_no_remainder_of_two_people(only_two):
    tables = sheets(only_two, template="hiring")
    assert tables["By sex"].selected.isna().any() or tables["By race"].selected.isna().sum() > 1


def test_the_hiring_tables_count_both_people_and_applications(only_two):
    asian = sheets(only_two, template="hiring", suppress=0)["By race"].set_index("race").loc["Asian"]
    assert (asian.applicants, asian.applications, asian.selected) == (2, 50, 25)


def test_copies_make_the_hiring_tables_no_surer(shared):
    limits = []
    for times in (1, 10):
        rows = applying(EVEN, {"White": times, "Black": times})
        audit = shared.classify("copies", data=rows, prediction="hired", person="who")
        limits.append(sheets(audit, template="hiring")["By race"].impact_ratio_low[0])
    assert limits[1] == pytest.approx(limits[0], abs=0.02)


def test_two_per_cent_of_the_people_have_a_ratio_though_others_apply_more(shared):
    rows = applying([*EVEN, ("f", "Asian", 6, 2)], {"White": 10, "Black": 10})
    audit = shared.classify("share", data=rows, prediction="hired", person="who")
    ratios = sheets(audit, template="hiring", suppress=0)["By race"].set_index("race").impact_ratio
    assert ratios["Asian"] == pytest.approx(2 / 3)


def test_a_list_of_individuals_says_whose_each_row_is(only_two):
    listed = sheets(only_two, "sex", individuals=True)["Individuals"]
    assert listed.person_id.value_counts().max() == 25


def thinning_out(shared, offers):
    """Of race c, 3 in 123 come to the last stage."""
    rows = of_counts(LARGE | {("f", "c"): [50, 10, 2 - offers, offers], ("m", "c"): [50, 10, 1, 0]})
    return shared.funnel("stages", data=rows.drop(columns=["who", "team"]), stages=STAGES)


def test_the_standard_report_finds_the_early_harm_to_a_group_that_it_hides_later(shared):
    assert "At the stage “screen”, of 123 applicants with race “c”" in words(thinning_out(shared, 1), "race")


@pytest.mark.parametrize("options", [{"why": True}, {"template": "adverse-impact"}], ids=str)
def test_nothing_in_a_report_depends_on_how_the_last_three_fared(shared, options):
    one, other = (words(thinning_out(shared, offers), ["sex", "race"], **options) for offers in (1, 2))
    assert whatever_the_run(one) == whatever_the_run(other)


@pytest.mark.parametrize("seed", range(3))
def test_a_later_stages_hiring_tables_count_only_what_the_stage_before_shows(shared, seed):
    run = shared.funnel("generated", data=generated(seed), stages=STAGES, person="who")._run
    whole = outcomes_of(run, kind_of(run).question(by=("sex", "race")))
    of_the_whole, *of_stages = hiring_tables_by_stage(whole, 5, all_categories=False)
    hidden = set()
    for outcomes, tables in [*of_stages, of_the_whole]:
        categories = {category.group: category for table in tables for category in table.categories}
        assert all(categories[group].figures["selected"] is None for group in hidden)
        assert outcomes is whole or all(categories[group].applicants is None for group in hidden)
        hidden = {group for group, category in categories.items() if category.is_hidden}
    assert hidden
