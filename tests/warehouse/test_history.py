import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests

from evenhand import EvenhandError
from tests.support import applicants


def test_changes_are_fishers_tests_under_holm(warehouse):
    years = [
        applicants(2000, seed, rates) for seed, rates in enumerate([(0.5, 0.3), (0.5, 0.3), (0.5, 0.15)])
    ]
    for year in years:
        audit = warehouse.classify("a", data=year, prediction="hired")
    rows = [row for row in audit.history("sex") if row["run"] > 1]

    def counts(row, back):
        year = years[row["run"] - 1 - back]
        hired = year.hired if row["everyone"] else year.hired[year.sex == row["sex"]]
        return [hired.sum(), (~hired).sum()]

    expected = [fisher_exact([counts(row, 0), counts(row, 1)]).pvalue for row in rows]
    assert [row["p_adjusted"] for row in rows] == pytest.approx(multipletests(expected, method="holm")[1])
    assert [(r["sex"], r["run"], r["worse"]) for r in rows if r["significant"] and r["sex"]] == [
        ("f", 3, True)
    ]
    assert len(audit.history("sex").plot().data) == 5


def test_bins_stay_and_a_run_that_means_something_else_is_named(warehouse):
    older = applicants().assign(age=lambda people: people.age + 15)
    warehouse.classify("a", data=older, prediction="hired", adverse=True)
    warehouse.classify("a", data=older, prediction="hired")
    found = warehouse.classify("a", data=applicants(), prediction="hired").history("age")
    edge = np.ceil(applicants().age.quantile(0.25))
    assert [row["size"] for row in found if row["age"] == f"under {edge:.0f}"] == [
        *[(older.age < edge).sum()] * bool((older.age < edge).any()),
        (applicants().age < edge).sum(),
    ]
    assert "a@1 cannot be set beside a@3" in found.warnings[0]


def test_two_years_of_the_survey_are_weighted(warehouse, data):
    paths = sorted(data("acs").glob("nist_acs_national20*.csv"))
    for path in paths:
        audit = warehouse.classify("acs", data=path, score="AGEP", threshold=45, weight="PWGTP")
    women = [pd.read_csv(path, usecols=["SEX", "AGEP", "PWGTP"]).query("SEX == 2") for path in paths]
    expected = [np.average(year.AGEP >= 45, weights=year.PWGTP) for year in women]
    assert [row["value"] for row in audit.history("SEX") if row["SEX"] == "2"] == pytest.approx(expected)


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


def test_ties_growth_and_letter_case_make_no_change_of_their_own(warehouse):
    tied = pd.DataFrame({"id": range(400), "g": ["a"] * 200 + ["b"] * 200, "s": 1.0})
    for nodes in (tied, tied[::-1], tied.assign(g=tied.g.str.upper())):
        audit = warehouse.rank("tied", scores=nodes.reset_index(drop=True), score="s")
    assert [row["significant"] for row in audit.history("g") if row["run"] > 1] == [False] * 6
    random = np.random.default_rng(0)
    for size, lift in ((200, 0), (2000, 0), (3000, 0.5)):
        group = random.choice(["a", "b"], size)
        audit = warehouse.rank(
            "grown", scores={"g": group, "s": random.random(size) + lift * (group == "a")}, score="s"
        )
    marked = [(row["g"], row["run"], row["worse"]) for row in audit.history("g") if row["significant"]]
    assert marked == [("a", 3, False), ("b", 3, True)]


def test_rounding_in_shared_ties_is_no_change(warehouse):
    for scores in (np.arange(2000), *(np.arange(2000) // size for size in (3, 7, 11, 13, 17, 19, 23))):
        audit = warehouse.rank(
            "a", scores={"id": range(2000), "s": scores, "t": np.arange(2000) % 6}, score="s"
        )
    assert {row["change"] for row in audit.history("t") if row["everyone"]} == {None, 0}
