"""What findings and warnings say, and in whose words."""

import math

import numpy as np
import pandas as pd
import pytest

from tests.support import people_from

TWO_SEXES = [("f", 300, 90), ("m", 300, 116)]


def test_every_harmed_group_has_a_finding_the_worst_first(three_teams):
    assert three_teams.findings[1:] == [
        "Of 1,000 people with team “green”, 45.0% were hired, against 60.0% of 1,000 with team “red”: a ratio"
        " of 0.75 (0.68 to 0.83). That is unlikely to be chance (p < 0.001)."
    ]


@pytest.mark.parametrize(
    ("size", "chosen", "words"),
    [
        (1000, (100, 200), "unlikely to be chance"),
        (20_000, (10_000, 10_400), "detectable but small"),
        (2000, (1920, 1980), "unlikely to be chance"),  # four times as many are left out
        (30, (3, 6), "too few nodes to tell"),
        (1000, (200, 205), "could be hiding"),
    ],
)
def test_words_follow_the_evidence(warehouse, size, chosen, words):
    scores = {"team": np.repeat(["a", "b"], size), "m": np.concatenate([np.arange(size) < n for n in chosen])}
    findings = warehouse.rank("g", scores=scores, score="m").groups("team", top=sum(chosen)).findings
    assert words in findings[-1]


@pytest.mark.parametrize(
    ("lower", "is_small"), [(math.log(60_000), False), (math.log(100_000) - 0.012, True)]
)
def test_a_gap_in_a_mean_is_small_only_beside_its_spread(warehouse, lower, is_small):
    noise = np.tile([-0.3, 0.3], 10_000)
    data = {"sex": np.repeat(["f", "m"], 20_000), "pay": np.r_[lower + noise, math.log(100_000) + noise]}
    [finding] = warehouse.classify("a", data=data, prediction="pay", task="regression").groups("sex").findings
    assert ("detectable but small" in finding) == is_small


def test_missing_values_and_small_groups_make_no_finding(warehouse):
    counts = [("f", 10, 400), ("m", 10, 400), (None, 30, 100), ("few", 16, 19)]
    rows = [(team, float(n < chosen)) for team, chosen, size in counts for n in range(size)]
    audit = warehouse.rank("g", scores=pd.DataFrame(rows, columns=["team", "m"]), score="m")
    assert audit.groups("team", top=66).findings[0].startswith("No group's selection rate is worse")


@pytest.fixture(scope="module")
def all_tied(shared_warehouse):
    scores = {"team": ["first"] * 100 + ["last"] * 100, "m": [1.0] * 200}
    return shared_warehouse.rank("tied", scores=scores, score="m").groups("team", top=50)


def test_the_order_of_tied_nodes_decides_who_is_selected(all_tied):
    assert [row["selected"] for row in all_tied] == [50, 0]


def test_the_expected_count_shares_tied_places_out(all_tied):
    assert [row["expected_selected"] for row in all_tied] == [25, 25]


def test_a_cut_tie_is_warned_of(all_tied):
    assert "cuts through a tie" in all_tied.warnings[0]


def test_the_order_of_tied_nodes_makes_no_finding(all_tied):
    assert all_tied.findings[0].startswith("No group's selection rate is worse")


def test_a_gap_between_two_other_groups_is_not_passed_over(decisions):
    audit = decisions("team", [("few", 20, 10), ("a", 2000, 1100), ("b", 2000, 900)])
    assert "Two of the other groups do differ" in audit.groups("team", reference="team=few").findings[0]


def test_groups_that_are_all_unknown_are_not_called_too_small(decisions):
    [finding] = decisions("sex", [("Unknown", 500, 100), ("Not recorded", 500, 200)]).groups("sex").findings
    assert "none is the reference" in finding


def test_where_no_gap_is_found_a_sentence_says_what_is_ruled_out(decisions):
    findings = decisions("sex", [("f", 300, 174), ("m", 300, 180)]).groups("sex").findings
    assert "of those with sex “f” is not below 0.86 times theirs" in findings[0]


def test_with_nobody_selected_in_a_group_nothing_is_ruled_out(decisions):
    findings = decisions("sex", [("f", 20, 0), ("m", 100, 6)]).groups("sex").findings
    assert "no size of gap is ruled out" in findings[0]


def test_decisions_are_not_called_a_model(warehouse, report_text):
    people = people_from(["sex"], TWO_SEXES).assign(shortlisted=lambda frame: frame["hired"])
    audit = warehouse.classify("a", data=people, prediction=["shortlisted", "hired"])
    for text in (str(audit.groups("sex")), report_text(audit, "sex").partition("Inputs")[0]):
        assert not {"model", "models", "prediction", "predicted"} & set(
            text.lower().replace(")", " ").split()
        )


@pytest.mark.parametrize(
    ("column", "options", "words"),
    [
        ("Approved", {}, "30.0% were approved"),
        ("callback", {}, "30.0% had a yes for “callback”"),
        ("y_pred", {}, "30.0% were selected"),
        ("hired", {"positive": "false"}, "61.3% had the decision “false”"),
        ("flagged", {"adverse": True}, "38.7% were flagged"),
    ],
)
def test_a_finding_says_the_outcome_in_the_files_own_words(warehouse, column, options, words):
    people = people_from(["sex"], TWO_SEXES).rename(columns={"hired": column})
    assert (
        words in warehouse.classify("a", data=people, prediction=column, **options).groups("sex").findings[0]
    )


def test_an_outcome_whose_name_goes_against_its_direction_is_pointed_out(warehouse):
    people = people_from(["sex"], TWO_SEXES).rename(columns={"hired": "rejected"})
    [warning] = warehouse.classify("a", data=people, prediction="rejected").groups("sex").warnings
    assert "counts being rejected as favourable" in warning


def test_a_reports_findings_have_the_figures_of_its_tables(warehouse, report_text):
    people = pd.concat(people_from(["sex"], TWO_SEXES).assign(site=site) for site in ("north", "south"))
    audit = warehouse.classify("a", data=people.reset_index(drop=True), prediction="hired")
    [alone] = audit.groups("sex").findings
    assert alone in report_text(audit, "sex,site")
