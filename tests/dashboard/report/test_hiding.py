"""What the standard report hides, and what it can still say of groups with hidden members."""

import re

import pytest

from evenhand import EvenhandError
from tests.dashboard.report.reading import page, sheets, teams, whatever_the_run, words

# The sizes of the teams, and those that must be hidden.
TEAMS = [
    pytest.param({"a": 90, "b": 80, "c": 9, "d": 2}, ["c", "d"]),
    pytest.param({"a": 90, "b": 80, "c": 5}, [], marks=pytest.mark.slow),
    pytest.param({"a": 90, "b": 80, "c": 9, "d": 2, "e": 3}, ["d", "e"], marks=pytest.mark.slow),
    pytest.param({"a": 90, "b": 80, "c": 9, "d": 2, "e": 1}, ["c", "d", "e"], marks=pytest.mark.slow),
]


def hidden_teams(audit, **options):
    table = sheets(audit, "team", **options)["Groups"]
    return table.team[table.hidden].tolist()


@pytest.mark.parametrize(("sizes", "hidden"), TEAMS)
def test_a_report_is_the_same_whatever_befell_the_hidden(shared, sizes, hidden):
    pages = set()
    for seed in range(3):
        people = teams(sizes)
        is_hidden = people.team.isin(hidden)
        people[is_hidden] = teams(sizes, seed + 1)[is_hidden]
        people["p"] = people.s > 0.3
        audit = shared.classify("two", data=people, label="y", prediction="p", score="s", threshold=0.5)
        pages.add(whatever_the_run(page(audit, "team", model="s")))
    assert len(pages) == 1


@pytest.mark.parametrize(("sizes", "hidden"), TEAMS)
def test_groups_are_hidden_until_they_hold_enough_people_together(shared, sizes, hidden):
    assert hidden_teams(shared.classify("a", data=teams(sizes), prediction="y")) == hidden


def test_the_group_that_fares_worst_is_not_the_one_hidden_for_cover(shared):
    people = teams({"a": 200, "b": 150, "c": 100, "d": 2})
    people["y"] = people.s < people.team.map({"a": 0.8, "b": 0.6, "c": 0.2, "d": 1})
    assert hidden_teams(shared.classify("a", data=people, prediction="y")) == ["b", "d"]


def test_a_rankings_known_length_does_not_show_that_the_hidden_lost(shared):
    nodes = teams({"a": 60, "b": 60, "c": 10, "d": 3, "e": 3}).drop(columns="y")
    nodes["s"] += nodes.team.map({"a": 1, "b": 1, "c": 1.5, "d": 0, "e": 0})
    assert hidden_teams(shared.rank("ranked", scores=nodes, score="s"), top=30) == ["c", "d", "e"]


@pytest.fixture(scope="module")
def no_cover(shared):
    """Both of the large groups set the gap, so neither can be hidden with the small one."""
    return shared.classify("a", data=teams({"f": 90, "m": 80, "x": 2}), prediction="y")


@pytest.fixture(scope="module")
def known_total(shared):
    return shared.classify("median", data=teams({"f": 90, "m": 80, "x": 2}), score="s", threshold="median")


def test_without_cover_the_report_warns_against_giving_out_a_total(no_cover):
    assert "Give out no total" in page(no_cover, "team")


def test_without_cover_only_the_small_group_is_hidden(no_cover):
    assert hidden_teams(no_cover) == ["x"]


@pytest.mark.parametrize("where", [None, "team!=x"])
def test_hiding_a_large_group_is_announced(known_total, where):
    assert "This report is incomplete" in page(known_total, "team", where=where)


def test_a_private_copy_is_complete(known_total):
    assert "incomplete" not in page(known_total, "team", suppress=0)


def test_hiding_every_group_is_refused(known_total):
    with pytest.raises(EvenhandError, match="suppress=100 would hide every group"):
        page(known_total, "team", suppress=100)


def test_hiding_the_chosen_reference_is_refused(no_cover):
    with pytest.raises(EvenhandError, match="would hide the reference"):
        page(no_cover, "team", reference="team=x", min_size=1)


@pytest.fixture(scope="module")
def partly_hidden(hiring):
    """Two audits that differ only in whether three hidden people of mixed race were hired."""
    shown = [("f", "white", 300, 90), ("m", "white", 300, 90), ("f", "mixed", 22, 5), ("m", "mixed", 22, 4)]
    shown += [("f", "black", 100, 10), ("m", "black", 100, 10)]
    return [hiring([*shown, ("x", "mixed", 3, hired), ("x", "white", 4, 1)]) for hired in (0, 3)]


@pytest.fixture(scope="module")
def pages(partly_hidden):
    return [whatever_the_run(page(audit, "sex,race")) for audit in partly_hidden]


@pytest.fixture(scope="module")
def workbook(partly_hidden):
    return sheets(partly_hidden[1], "sex,race")


def test_no_verdict_depends_on_what_befell_hidden_members(pages):
    assert pages[0] == pages[1]


def test_hidden_members_do_not_put_a_group_under_four_fifths(partly_hidden, pages):
    assert partly_hidden[1].groups("race")[1]["impact_ratio"] > 0.8  # mixed, with everyone counted
    by_race = pages[1].partition("By race")[2].partition("Summary")[0]
    assert re.findall(r"(?:guideline,|four fifths:)[^<]*", by_race) == [
        "guideline, even allowing for chance: black (impact ratio at most 0.34, upper limit 0.55).",
        "four fifths: mixed.",
    ]


def test_a_size_says_of_how_many_it_is(pages):
    assert "44 <small>of 47</small>" in pages[0]


def test_a_workbook_has_each_size_with_and_without_the_hidden(workbook):
    sizes = workbook["By race"][["size", "size_with_hidden"]]
    assert sizes.to_numpy().tolist() == [[200, 200], [44, 47], [600, 604]]


def test_a_group_with_only_hidden_members_is_hidden(workbook):
    assert workbook["By sex"].hidden.tolist() == [False, False, True]


def test_a_hidden_group_has_only_its_name_and_size(workbook):
    table = workbook["Groups"]
    filled = table[table.hidden].dropna(axis=1, how="all")
    assert filled.columns.tolist() == ["sex", "race", "size", "hidden", "size_with_hidden"]


@pytest.fixture(scope="module")
def hidden_hires(hiring):
    """Eight of the twelve black applicants who were hired are hidden."""
    shown = [("f", "white", 300, 150), ("m", "white", 300, 150), ("f", "black", 12, 2), ("m", "black", 12, 2)]
    return hiring([*shown, ("x", "black", 4, 4), ("y", "black", 4, 4)])


@pytest.fixture(scope="module")
def without_those_hires(hidden_hires):
    return words(hidden_hires, "sex,race")


def test_a_private_copy_gives_the_ratio_exactly(hidden_hires):
    assert "could be chance: black (impact ratio 0.75)" in words(hidden_hires, "sex,race", suppress=0)


def test_the_strength_of_a_verdict_allows_for_the_hidden(without_those_hires):
    assert "could be chance: black (impact ratio at most 0.75)" in without_those_hires


def test_a_finding_says_how_many_of_its_group_are_hidden(without_those_hires):
    assert re.search("“black”.{,300} It leaves out 8 of that group's 32 members", without_those_hires)


BEST_AND_REST = [("f", "best", 18, 18), ("x", "best", 3, 3), ("f", "rest", 100, 50), ("x", "rest", 2, 1)]


def test_a_best_group_that_is_hidden_in_part_still_sets_the_ratio(hiring):
    at_most = (52 / 102) / (18 / 21)
    assert f"rest (impact ratio at most {at_most:.2f}" in page(hiring(BEST_AND_REST), "sex,race")


def test_a_best_group_that_is_wholly_hidden_gives_no_all_clear(hiring):
    text = page(hiring([*BEST_AND_REST, ("f", "other", 100, 48)]), "race", suppress=30)
    assert "either side of four fifths: best, other, rest." in text
    assert "None of the groups" not in text
