"""What a gap goes with, where people recur and compete inside pools."""

import itertools

import numpy as np
import pytest
from scipy import stats

import evenhand
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.why.conclusion import conclude, without_a_gap
from evenhand_warehouse.why.controls import Effect, controls_of
from evenhand_warehouse.why.fixed import BY_THE_FILTER, BY_THE_GROUPS
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held
from evenhand_warehouse.why.strata import strata_of
from tests.searches import copied, searches
from tests.warehouse.why.conftest import table_of

TOP = 3
POOL = 12


@pytest.fixture(scope="module")
def table_from(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("pools"))
    numbers = itertools.count()

    def build(log, by="team", **options):
        name = f"log{next(numbers)}"
        warehouse.queries(name, results=log, score="s", relevance="fit" if "fit" in log else None)
        return table_of(warehouse, name, by=by, top=TOP, **options)

    return build


def control_of(table, attribute):
    [control] = [each for each in controls_of(Gap.of(table)).singles if each.held.attributes == (attribute,)]
    return control


def sentences(table):
    gap = Gap.of(table)
    return " ".join(conclude(gap, controls_of(gap)).sentences())


def with_grades(people, shares, *, queries, seed=0):
    """A log in which seniors rank higher. `shares` has each team's share of seniors."""
    log = searches({"a": people, "b": people}, queries=queries, pool=POOL, merit=0.3, seed=seed)
    place_in_team = log.id.str[1:].astype(int) % people / people
    log["grade"] = np.where(place_in_team < log.team.map(shares), "senior", "junior")
    log["s"] += 2 * (log.grade == "senior")
    return log


def test_an_attribute_that_makes_the_gap_accounts_for_it(table_from):
    log = with_grades(150, {"a": 0.7, "b": 0.3}, queries=200)
    assert control_of(table_from(log), "grade").effect is Effect.NARROWS


@pytest.fixture(scope="module")
def few_people():
    """Team b is marked down, and by chance it also has three seniors fewer."""
    log = with_grades(25, {"a": 0.56, "b": 0.44}, queries=80)
    log["s"] -= 1.5 * (log.team == "b")
    return log


def test_more_rows_of_the_same_people_do_not_show_that_the_teams_differ_in_it(table_from, few_people):
    assert control_of(table_from(copied(few_people, 20)), "grade").effect is Effect.UNCLEAR


def test_as_many_different_people_do_show_it(table_from, few_people):
    log = copied(few_people, 20).drop(columns="id")
    assert control_of(table_from(log), "grade").effect is Effect.NARROWS


def test_the_p_of_the_change_is_that_of_leaving_out_each_person_in_turn(table_from, few_people):
    log = few_people.assign(top=few_people.groupby("query").s.rank(ascending=False) <= TOP)

    def change(rows):
        cells = rows.groupby(["team", "grade"]).top.agg(["mean", "size"])
        weights = 1 / (1 / cells["size"]["a"] + 1 / cells["size"]["b"])
        rates = rows.groupby("team").top.mean()
        return np.average(cells["mean"]["b"] - cells["mean"]["a"], weights=weights) - rates["b"] + rates["a"]

    changes = np.array([change(log[log.id != person]) for person in log.id.unique()])
    t = abs(change(log)) / np.sqrt((len(changes) - 1) * changes.var())
    rows = log.groupby(["team", "id"]).size()
    freedom = min(rows[team].sum() ** 2 / (rows[team] ** 2).sum() for team in "ab") - 1
    expected = 2 * stats.t.sf(t, freedom)
    assert control_of(table_from(few_people), "grade").p_of_the_change == pytest.approx(expected)


def test_a_stratum_counts_people_apart_from_rows(table_from, few_people):
    strata = strata_of(Gap.of(table_from(few_people)), Held.exactly("grade"))
    people = few_people[few_people.team == "b"].groupby("grade").id.nunique()
    assert {stratum.label: stratum.own.members for stratum in strata} == people.to_dict()


@pytest.fixture(scope="module")
def shown_first(table_from):
    """The first shown gains much. Team b is marked down, most of all as cooks. `page` follows the order."""
    log = searches({"a": 300, "b": 300}, queries=600, pool=POOL, merit=0.3)
    log["shown"] = np.where(np.arange(len(log)) % POOL == 0, "first", "later")
    log["job"] = np.array(["cook", "nurse", "driver"])[np.arange(len(log)) // POOL % 3]
    log["s"] += 2 * (log.shown == "first") - (log.team == "b") * np.where(log.job == "cook", 1.2, 0.2)
    log["desk"] = np.where(log.id.str[-1] < "5", "east", "west")
    log["page"] = np.where(log.groupby("query").s.rank(ascending=False) <= 8, "one", "two")
    return table_from(log)


def test_an_attribute_that_follows_the_order_is_no_account_of_the_gap(shown_first):
    assert control_of(shown_first, "page").effect is Effect.RESTATES


def test_one_that_only_bears_on_the_order_is_not_taken_for_it(shown_first):
    assert control_of(shown_first, "shown").effect is Effect.UNCLEAR


def test_it_says_that_the_order_shown_matters(shown_first):
    assert "The outcome goes strongly with shown: those with shown “first”" in sentences(shown_first)


def test_it_names_the_kind_of_query_where_the_gap_is_widest(shown_first):
    assert "It is wider among candidates with job “cook” than elsewhere." in sentences(shown_first)


def test_a_report_that_hides_anyone_gives_no_figures_of_a_stratum(shown_first):
    outcomes = shown_first.outcomes
    private = group_table(outcomes_of(outcomes.run, outcomes.question.but(private_under=5)))
    assert "is lower with job “cook” than with" in sentences(private)


def test_a_gap_that_is_alike_in_every_kind_of_query_is_not_called_uneven(table_from, few_people):
    log = few_people.assign(job=np.where(np.arange(len(few_people)) // POOL % 2, "cook", "nurse"))
    assert control_of(table_from(copied(log, 20)), "job").uneven is None


def test_it_says_whether_the_gap_remains_among_the_equally_relevant(table_from, few_people):
    log = few_people.assign(fit=(few_people.grade == "senior").astype(int))
    assert "Among candidates of equal relevance" in sentences(table_from(log))


def test_groups_that_never_meet_are_not_called_too_small(table_from, few_people):
    log = few_people.assign(job=np.where(np.arange(len(few_people)) // POOL % 2, "cook", "nurse"))
    assert "compete for the same places" in without_a_gap(table_from(log, by="job")).headline


def test_what_stands_out_comes_before_what_changes_nothing(shown_first):
    singles = controls_of(Gap.of(shown_first)).singles
    assert [control.held.name for control in singles] == ["shown", "job", "desk", "page"]


def test_it_says_in_how_many_queries_a_column_that_follows_the_order_varies(table_from, few_people):
    last = few_people.groupby("query").s.rank() == 1
    log = few_people.assign(named=~(last & (np.arange(len(few_people)) < 30 * POOL)))
    assert "In 30 of the 80 queries, candidates differ in the column “named”" in sentences(table_from(log))


def test_it_names_the_attributes_that_change_nothing_and_gives_ratios(shown_first):
    assert "in turn (“shown”, “job”, “desk”), the ratio is" in sentences(shown_first)


def test_attributes_that_the_filter_or_the_groups_fix_are_not_tried(table_from, few_people):
    job = np.where(np.arange(len(few_people)) // POOL % 2, "cook", "nurse")
    table = table_from(few_people.assign(job=job, floor=few_people.team + "1"), where="job=cook")
    assert controls_of(Gap.of(table)).untried == {BY_THE_FILTER: ["job"], BY_THE_GROUPS: ["floor"]}
