"""Reports on people who recur, and who compete inside pools."""

import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.dashboard.report.reading import page, sheets, words
from tests.searches import searches, with_a_regular

TEAMS = {"a": 60, "b": 50, "c": 8}


def built(shared, log):
    return shared.queries("log", results=log, score="s")


def hidden_groups(audit, by="team", **options):
    table = sheets(audit, by, top=3, **options)["Groups"]
    return sorted(" ".join(values) for values in table[table.hidden][by.split(",")].to_numpy())


@pytest.fixture(scope="module")
def log():
    return searches(TEAMS)


@pytest.fixture(scope="module")
def audit(shared, log):
    return shared.queries("plain", results=log, score="s")


@pytest.fixture(scope="module")
def text(audit):
    return words(audit, "team", top=3)


def test_it_opens_with_its_people_rows_and_pools(text, log):
    assert f"{log.id.nunique()} candidates with 720 rows in 60 queries" in text


def test_its_method_is_not_that_of_independent_rows(text):
    assert "Wilson" not in text


def test_its_method_says_that_a_persons_rows_stay_together(text):
    assert "each candidate is left out in turn" in text


def test_without_ids_its_method_says_that_nobody_is_taken_to_recur(shared, log):
    assert "Every row is taken for a different candidate" in words(
        built(shared, log.drop(columns="id")), "team"
    )


def test_a_log_that_may_be_cut_is_warned_of_once_and_in_a_box(audit):
    before, _ = page(audit, "team", top=3).split("The log may hold only the first 12")
    assert before.endswith('<p class="alert">')


def test_a_measure_that_is_only_charted_is_defined_too(shared, log):
    audit = shared.queries("judged", results=log.assign(fit=log.index % 2), score="s", relevance="fit")
    assert "Exposure for equal relevance: " in words(audit, "team", top=3)


def test_the_hiring_tables_are_refused(audit):
    with pytest.raises(EvenhandError, match="cannot allow for each"):
        words(audit, "team", template="hiring")


def test_each_individual_has_their_query(audit, log):
    rows = sheets(audit, "team", individuals=True)["Individuals"]
    assert sorted(zip(rows["query"], rows.id, strict=True)) == sorted(zip(log["query"], log.id, strict=True))


def test_individuals_are_in_the_order_of_their_lists(audit):
    assert sheets(audit, "team", individuals=True)["Individuals"]["rank"].tolist() == [*range(1, 13)] * 60


@pytest.fixture(scope="module")
def with_one_regular(shared, log):
    return shared.queries("regular", results=with_a_regular(log, "x", "d", score=1), score="s")


def test_one_person_with_many_rows_is_hidden_and_so_is_a_group_for_cover(with_one_regular):
    assert hidden_groups(with_one_regular) == ["c", "d"]


def test_the_alert_counts_the_hidden_as_people_and_as_rows(with_one_regular, log):
    cover = log[log.team == "c"]
    expected = f"({cover.id.nunique() + 1} candidates with {len(cover) + 60} rows) are hidden"
    assert expected in words(with_one_regular, "team", top=3)


def test_a_workbook_has_the_number_of_people_in_a_hidden_group(with_one_regular):
    assert sheets(with_one_regular, "team")["Groups"].set_index("team").people["d"] == 1


def test_one_person_who_is_in_many_hidden_groups_is_no_cover_for_themselves(shared, log):
    log = with_a_regular(log, "x", "d", score=1)
    log["day"] = ["abcde"[number % 5] for number in range(len(log))]
    log.loc[log.id != "x", "day"] = log["query"].str[-1].map(lambda digit: "early" if digit < "5" else "late")
    hidden = hidden_groups(built(shared, log), "team,day")
    assert [group for group in hidden if not group.startswith("d")]


@pytest.fixture(scope="module")
def two_jobs(shared):
    """The nurses have one person in team d, and the drivers have four. No pool has both."""
    nurses = with_a_regular(searches(TEAMS, prefix="n"), "x", "d", score=1).assign(job="nurse")
    drivers = searches(TEAMS | {"d": 4}, seed=1, prefix="d").assign(job="driver")
    return shared.queries("jobs", results=pd.concat([nurses, drivers]), score="s")


def test_the_hidden_of_other_pools_are_no_cover(two_jobs):
    assert hidden_groups(two_jobs, "job,team") == ["driver c", "driver d", "nurse c", "nurse d"]


def test_pools_that_a_filter_leaves_out_are_no_cover(two_jobs):
    assert hidden_groups(two_jobs, where="job=nurse") == ["c", "d"]


def test_rivals_whom_a_filter_leaves_out_are_cover(with_one_regular):
    assert hidden_groups(with_one_regular, where="team!=b") == ["d"]


def test_a_filter_that_leaves_out_one_person_needs_cover(with_one_regular):
    assert hidden_groups(with_one_regular, where="team!=d") == ["c"]


def test_the_places_that_are_left_do_not_show_that_the_hidden_never_got_one(shared, log):
    for name in "uvwxyz":
        log = with_a_regular(log, name, "d" if name < "x" else "e", score=-9)
    assert hidden_groups(built(shared, log)) == ["c", "d", "e"]


def test_a_few_people_who_have_their_pools_to_themselves_need_no_cover(shared, log):
    apart = searches({"d": 3}, queries=5, pool=3, prefix="d")
    assert hidden_groups(built(shared, pd.concat([log, apart]))) == ["d"]
