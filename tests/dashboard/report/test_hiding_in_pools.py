"""Hiding a few people changes nothing that the engine knows of pools, and its own hiding goes by people."""

import numpy as np
import pandas as pd

from tests.dashboard.report.reading import sheets, words
from tests.searches import searches, with_a_regular


def test_groups_that_never_meet_get_no_all_clear_because_a_few_people_are_hidden(shared):
    teams = [searches({"a": 40}, prefix="a"), searches({"b": 40}, prefix="b")]
    log = pd.concat([*teams, searches({"c": 3}, queries=5, pool=3, prefix="c")])
    text = words(shared.queries("log", results=log, score="s"), "team", top=3)
    assert "No two large groups compete for the same places" in text


def test_the_people_of_a_group_are_counted_with_its_hidden_ones(shared):
    log = searches({"a": 30, "b": 30, "c": 8}).assign(site="main")
    log = with_a_regular(log, "x", "a", score=1)
    log.loc[log.id == "x", "site"] = "annex"
    assert "a 30 of 31" in words(shared.queries("log", results=log, score="s"), "team,site", top=3)


def test_no_like_with_like_figure_rests_on_one_person_with_many_rows(shared):
    log = with_a_regular(searches({"a": 30, "b": 30}), "x", "b", score=1)
    shift = np.where(log["query"].str[-1] < "5", "early", "late")
    log["shift"] = np.where((log.team == "a") | (log.id == "x"), shift, "night")
    audit = shared.queries("log", results=log, score="s")
    assert sheets(audit, "team", top=3, within="shift")["Groups"].adjusted_ratio.isna().all()


def test_no_warning_names_a_stratum_that_has_one_person_of_a_group(shared):
    log = with_a_regular(searches({"a": 60, "b": 60}, queries=300, merit=0), "x", "b", score=9)
    shift = np.where(log.id.str[-1] < "5", "early", "late")
    log["shift"] = np.where((log.id == "x") | ((log.team == "a") & (log.id.str[-1] < "2")), "night", shift)
    log["s"] -= 1.0 * ((log.team == "b") & (log["shift"] == "late"))
    text = words(
        shared.queries("log", results=log, score="s"), "team", top=3, within="shift", reference="team=a"
    )
    assert "compares lowest in shift “late”, and highest in shift “early”" in text
