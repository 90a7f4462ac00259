"""The same groups across an audit's runs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests

import evenhand
from evenhand import EvenhandError
from tests.support import applicants

# In the third year, women are hired at half their earlier rate.
YEARS = [applicants(2000, seed, (0.5, women)) for seed, women in enumerate([0.3, 0.3, 0.15])]


@pytest.fixture(scope="module")
def three_years(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("years"))
    for year in YEARS:
        audit = warehouse.classify("a", data=year, prediction="hired")
    return audit.history("sex")


def test_changes_are_fishers_tests_under_holm(three_years):
    def counts(row, run):
        year = YEARS[run - 1]
        hired = year.hired if row["everyone"] else year.hired[year.sex == row["sex"]]
        return [hired.sum(), (~hired).sum()]

    rows = [row for row in three_years if row["run"] > 1]
    p_values = [fisher_exact([counts(row, row["run"]), counts(row, row["run"] - 1)]).pvalue for row in rows]
    assert [row["p_adjusted"] for row in rows] == pytest.approx(multipletests(p_values, method="holm")[1])


def test_only_the_group_that_fell_is_marked_worse(three_years):
    marked = [
        (row["sex"], row["run"], row["worse"]) for row in three_years if row["significant"] and row["sex"]
    ]
    assert marked == [("f", 3, True)]


def test_a_history_can_be_drawn(three_years):
    assert len(three_years.plot().data) == 5


def test_a_history_can_be_pickled(three_years):
    assert str(pickle.loads(pickle.dumps(three_years))) == str(three_years)


def test_the_run_that_is_asked_sets_the_bins(warehouse):
    younger = applicants()
    older = younger.assign(age=younger.age + 5)
    warehouse.classify("a", data=older, prediction="hired")
    history = warehouse.classify("a", data=younger, prediction="hired").history("age")
    edge = np.ceil(younger.age.quantile(0.25))
    sizes = [row["size"] for row in history if row["age"] == f"under {edge:.0f}"]
    assert sizes == [(older.age < edge).sum(), (younger.age < edge).sum()]


def test_a_group_that_a_run_lacks_is_named(warehouse):
    warehouse.classify("a", data=applicants().query("race != 'c'"), prediction="hired")
    history = warehouse.classify("a", data=applicants(), prediction="hired").history("race")
    assert history.warnings == ["Absent or too small in some runs, and not tested there: race c."]


def test_a_run_that_means_something_else_is_named(warehouse):
    warehouse.classify("a", data=applicants(), prediction="hired", adverse=True)
    history = warehouse.classify("a", data=applicants(), prediction="hired").history("sex")
    assert history.warnings[0].startswith("a@1 cannot be set beside a@2. They differ in adverse=")


def test_two_years_of_the_survey_are_weighted(warehouse, data):
    paths = sorted(data("acs").glob("nist_acs_national20*.csv"))
    for path in paths:
        audit = warehouse.classify("acs", data=path, score="AGEP", threshold=45, weight="PWGTP")
    women = [pd.read_csv(path, usecols=["SEX", "AGEP", "PWGTP"]).query("SEX == 2") for path in paths]
    expected = [np.average(year.AGEP >= 45, weights=year.PWGTP) for year in women]
    assert [row["value"] for row in audit.history("SEX") if row["SEX"] == "2"] == pytest.approx(expected)


def test_the_order_of_ties_and_letter_case_make_no_change(warehouse):
    tied = pd.DataFrame({"id": range(400), "g": ["a"] * 200 + ["b"] * 200, "s": 1.0})
    for nodes in (tied, tied[::-1], tied.assign(g=tied.g.str.upper())):
        audit = warehouse.rank("tied", scores=nodes.reset_index(drop=True), score="s")
    assert [row["significant"] for row in audit.history("g") if row["run"] > 1] == [False] * 6


def test_a_ranking_that_grows_changes_only_where_a_groups_odds_do(warehouse):
    random = np.random.default_rng(0)
    for size, lift in ((200, 0), (2000, 0), (3000, 0.5)):
        group = random.choice(["a", "b"], size)
        scores = {"g": group, "s": random.random(size) + lift * (group == "a")}
        audit = warehouse.rank("grown", scores=scores, score="s")
    marked = [(row["g"], row["run"], row["worse"]) for row in audit.history("g") if row["significant"]]
    assert marked == [("a", 3, False), ("b", 3, True)]


def test_rounding_in_shared_ties_is_no_change(warehouse):
    for scores in (np.arange(2000), *(np.arange(2000) // size for size in (3, 7, 11, 13, 17, 19, 23))):
        audit = warehouse.rank(
            "a", scores={"id": range(2000), "s": scores, "t": np.arange(2000) % 6}, score="s"
        )
    assert {row["change"] for row in audit.history("t") if row["everyone"]} == {None, 0}


def test_removal_is_undone_until_a_purge_and_no_number_is_used_again(store, warehouse, command):
    warehouse.classify("hiring", data=applicants(50), prediction="hired")
    store.views.add("Mine", "", store.entries("hiring@2")[0], "?audit=hiring@2", "ana")
    command("remove", "hiring@2")
    assert (warehouse["hiring"].run, store.views.all()) == (1, [])
    with pytest.raises(EvenhandError, match="restore"):
        warehouse["hiring@2"]
    assert warehouse.restore("hiring") == ["hiring@2"]
    assert (warehouse["hiring"].subjects, len(store.views.all())) == (50, 1)
    command("purge", "hiring", status=2)
    warehouse.remove("hiring@2")
    assert [row["name"] for row in warehouse.list(removed=True)] == ["hiring@2"]
    command("purge", "--all")
    assert len(list((store.folder / "runs").iterdir())) == 1
    assert warehouse.classify("hiring", data=applicants(60), prediction="hired").run == 3
    with pytest.raises(EvenhandError, match="for good"):
        warehouse["hiring@2"]
