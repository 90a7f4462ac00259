"""The tables of New York's Local Law 144."""

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.support import app_of

SMALL_BUT_BEST = [(sex, *race) for sex in ("f", "m") for race in (("White", 50, 23), ("Asian", 9, 8))]
RARE_AND_BEST = [(sex, *race) for sex in ("f", "m") for race in (("White", 500, 200), ("Asian", 5, 4))]


@pytest.fixture
def by_race(tmp_path):
    def sheet(audit, **options):
        path = audit.report(output=tmp_path / "hiring.xlsx", template="hiring", suppress=0, **options)
        return pd.read_excel(path, sheet_name="2 By race", engine="calamine").set_index("race")

    return sheet


@pytest.fixture
def scored(warehouse):
    random = np.random.default_rng(0)
    people = {name: random.choice(list(values), 400) for name, values in (("sex", "fm"), ("race", "ab"))}
    people |= {"dept": np.repeat(["eng", "care"], 200), "score": np.arange(400.0)}
    return warehouse.classify("a", data=people, score="score", threshold="median")


@pytest.mark.parametrize("min_size", [1, 20, 500])
def test_the_reference_is_the_laws_whatever_the_minimum_size(decisions, by_race, min_size):
    ratios = by_race(decisions("sex,race", SMALL_BUT_BEST), min_size=min_size)["impact_ratio"]
    assert ratios.to_dict() == pytest.approx({"Asian": 1, "White": 0.46 / (16 / 18)})


@pytest.mark.parametrize(("all_categories", "expected"), [(False, [np.nan, 1]), (True, [1, 0.5])])
def test_the_two_per_cent_rule_can_be_switched_off(decisions, by_race, all_categories, expected):
    ratios = by_race(decisions("sex,race", RARE_AND_BEST), all_categories=all_categories)["impact_ratio"]
    assert ratios.tolist() == pytest.approx(expected, nan_ok=True)


def test_the_report_says_how_to_make_it_again_without_the_rule(decisions, report_text):
    text = report_text(decisions("sex,race", RARE_AND_BEST), template="hiring", all_categories=True)
    assert "--all-categories --output" in text


@pytest.mark.parametrize(("ticked", "reference"), [(0, "White"), (1, "Asian")])
def test_the_dashboards_report_has_the_same_switch(decisions, ticked, reference):
    client = app_of(decisions("sex,race", RARE_AND_BEST)._store).server.test_client()
    page = client.get(f"/report.html?audit=a&hiring=1&suppress=0&all_categories={ticked}").text
    assert f"Ratios compare with {reference}." in page


def test_the_standard_report_has_no_such_rule(decisions, report_text):
    with pytest.raises(EvenhandError, match='is for template="hiring"'):
        report_text(decisions("sex,race", RARE_AND_BEST), all_categories=True)


def test_unknown_is_counted_among_the_unknown(decisions, report_text):
    audit = decisions("sex,race", [*SMALL_BUT_BEST, ("f", "Unknown", 30, 30), ("m", None, 10, 2)])
    text = report_text(audit, template="hiring", suppress=0)
    assert "Ratios compare with Asian." in text
    assert "Unknown race, and so not in this table: 40 applicants." in text


def test_the_table_and_the_report_each_say_why_their_ratios_differ(decisions, report_text):
    audit = decisions("sex,race", [*SMALL_BUT_BEST, ("f", "Black", 40, 10)])
    assert "hiring-audit tables compare with Asian, so their ratios differ" in str(audit.groups("race"))
    assert "so their ratios differ from these" in report_text(audit, template="hiring", suppress=0)


def test_that_note_tells_nothing_of_the_hidden(decisions, report_text):
    known = [
        (sex, *race) for sex in "fm" for race in (("White", 200, 60), ("Black", 200, 50), ("Other", 30, 5))
    ]
    audits = [decisions("sex,race", [*known, ("f", "Asian", 4, hired)]) for hired in (0, 4)]
    assert (
        len({report_text(audit, template="hiring", min_size=1).count("ratios differ") for audit in audits})
        == 1
    )


def test_neither_says_so_where_they_agree(decisions, report_text):
    audit = decisions(
        "sex,race", [(s, *race) for s in "fm" for race in (("White", 100, 60), ("Asian", 100, 30))]
    )
    assert "ratios differ" not in str(audit.groups("race")) + report_text(audit, template="hiring")


@pytest.mark.parametrize("template", ["hiring", "standard"])
def test_a_filtered_report_opens_with_its_scope_and_its_median(scored, report_text, template):
    opening = report_text(scored, "sex,race", template=template, where="dept=care", suppress=0)[:330]
    assert "only dept=care Scope: The filter dept=care keeps 200 people and leaves out 200." in opening
    assert "The median is that of all 400 people in the audit, and not that of those whom" in opening


@pytest.mark.parametrize("template", ["hiring", "standard"])
def test_a_score_cut_at_the_median_is_a_scoring_rate(scored, report_text, template):
    text = report_text(scored, "sex,race", template=template)
    assert ("Scoring rate" in text, "Selection rate" in text) == (True, False)


def test_the_bottom_of_a_ranking_has_no_hiring_tables(warehouse, report_text):
    nodes = {"sex": ["f", "m"] * 50, "race": ["a"] * 50 + ["b"] * 50, "m": range(100)}
    with pytest.raises(EvenhandError, match="Give top="):
        report_text(warehouse.rank("g", scores=nodes, score="m"), template="hiring", ranks="51:100")
