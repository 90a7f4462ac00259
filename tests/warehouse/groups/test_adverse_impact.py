import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

from evenhand import EvenhandError
from tests.support import people_from, row_of

# Connecticut v. Teal, 457 U.S. 440: those who took the exam, and those who passed it.
TEAL = [("Black", 48, 26), ("White", 259, 206)]
JOBS = [
    *[("f", "clerk", 60, 20), ("m", "clerk", 40, 22), ("f", "cook", 30, 5), ("m", "cook", 70, 21)],
    *[("f", "porter", 25, 13), ("m", "porter", 35, 17), ("f", "nurse", 4, 1), ("x", "cook", 3, 1)],
]


def square(people, yeses, other_people, other_yeses):
    return [[yeses, people - yeses], [other_yeses, other_people - other_yeses]]


@pytest.fixture(scope="module")
def teal(shared_warehouse):
    return shared_warehouse.classify("teal-exam", data=people_from(["race"], TEAL), prediction="hired")


@pytest.fixture(scope="module")
def jobs(shared_warehouse):
    return shared_warehouse.classify("by-job", data=people_from(["sex", "job"], JOBS), prediction="hired")


@pytest.fixture(scope="module")
def within_jobs(jobs):
    return jobs.groups("sex", within="job", reference="sex=m")


@pytest.fixture(scope="module")
def peer():
    return StratifiedTable([square(60, 20, 40, 22), square(30, 5, 70, 21), square(25, 13, 35, 17)])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("shortfall", 48 * 232 / 307 - 26),
        ("z", -np.sqrt(stats.chi2_contingency(square(48, 26, 259, 206), correction=False).statistic)),
        ("fisher_p_value", stats.fisher_exact(square(48, 26, 259, 206)).pvalue),
    ],
)
def test_teals_exam(teal, field, value):
    assert row_of(teal.groups("race"), race="Black")[field] == pytest.approx(value)


def test_the_reference_has_no_shortfall_and_no_test(teal):
    row = row_of(teal.groups("race"), race="White")
    assert (row["shortfall"], row["z"], row["fisher_p_value"]) == (0, 0, None)


def test_a_small_group_has_no_tests_and_says_why(within_jobs):
    [row] = [row for row in json.loads(within_jobs.to_json())["groups"] if row["small"]]
    assert "not compared" in row["undefined"]["shortfall"]


def test_with_a_harmful_yes_the_tests_are_of_those_spared(decisions):
    audit = decisions("race", [("Black", 48, 22), ("White", 259, 53)], adverse=True)
    assert row_of(audit.groups("race"), race="Black")["shortfall"] == pytest.approx(10.274, abs=1e-3)


def test_the_tests_are_of_the_decisions_whichever_measure_is_tested(warehouse):
    people = people_from(["race"], TEAL).assign(good=lambda frame: frame.index % 2 == 0)
    audit = warehouse.classify("a", data=people, prediction="hired", label="good")
    row = row_of(audit.groups("race", measure="fnr", reference="race=White"), race="Black")
    assert row["z"] == pytest.approx(-3.757, abs=1e-3)


def test_the_scale_of_weights_changes_no_test(warehouse):
    people = people_from(["race"], TEAL).assign(w=250.0)
    audit = warehouse.classify("a", data=people, prediction="hired", weight="w")
    row = row_of(audit.groups("race"), race="Black")
    assert (row["shortfall"], row["z"]) == pytest.approx((10.274, -3.757), abs=1e-3)


@pytest.fixture(scope="module")
def ten_copies(shared_warehouse):
    people = pd.concat([people_from(["race"], TEAL).reset_index(names="who")] * 10)
    audit = shared_warehouse.classify("teal-copies", data=people, prediction="hired", person="who")
    return row_of(audit.groups("race"), race="Black")


def test_where_people_recur_z_goes_by_people(ten_copies):
    assert ten_copies["z"] == pytest.approx(-3.757, rel=0.05)


def test_where_people_recur_the_shortfall_is_in_rows(ten_copies):
    assert ten_copies["shortfall"] == pytest.approx(102.74, abs=0.01)


def test_places_in_a_ranking_are_no_decisions(audit):
    assert "shortfall" not in audit.groups("team", top=50)[0]


def test_one_group_alone_prints_no_tests(teal):
    assert "Adverse-impact" not in str(teal.groups("race", where="race=Black"))


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ([("a", 200, 100), ("b", 200, 78), ("c", 200, 99), ("d", 200, 98)], "Taken alone, the gap for"),
        ([("a", 20, 4), ("b", 20, 0)], "is an approximation"),
        ([("a", 50, 25), ("b", 50, 15)], "is borderline"),
    ],
)
def test_a_test_that_goes_against_the_verdict_is_explained(decisions, counts, said):
    assert said in str(decisions("team", counts).groups("team"))


def test_tests_that_agree_with_the_verdict_need_no_explanation(teal):
    assert "The gap for" not in str(teal.groups("race"))


# Inside strata.


def test_the_odds_ratio_and_its_limits_are_those_of_statsmodels(within_jobs, peer):
    row = row_of(within_jobs, sex="f")
    ours = [row[f"within_odds_ratio{end}"] for end in ("", "_low", "_high")]
    assert ours == pytest.approx([peer.oddsratio_pooled, *peer.oddsratio_pooled_confint()])


def test_the_mantel_haenszel_test_is_that_of_statsmodels(within_jobs, peer):
    p_value = row_of(within_jobs, sex="f")["mantel_haenszel_p_value"]
    assert p_value == pytest.approx(peer.test_null_odds(correction=False).pvalue)


def test_with_few_yeses_it_is_the_exact_conditional_test(decisions):
    jobs = [(10, 0, 12, 3), (8, 1, 9, 2), (6, 0, 5, 2)]
    counts = []
    for job, (women, hired, men, men_hired) in enumerate(jobs):
        counts += [("f", job, women, hired), ("m", job, men, men_hired)]
    chances = np.zeros(10)
    for split in itertools.product(range(4), repeat=3):
        chances[sum(split)] += np.prod(
            [stats.hypergeom.pmf(k, n + m, x + y, n) for k, (n, x, m, y) in zip(split, jobs, strict=True)]
        )
    row = row_of(decisions("sex,job", counts).groups("sex", within="job"), sex="f")
    assert row["mantel_haenszel_p_value"] == pytest.approx(chances[chances <= chances[1] * 1.000001].sum())


def test_the_summed_shortfall_is_that_of_the_strata(within_jobs):
    expected = (60 * 0.42 - 20) + (30 * 0.26 - 5) + (25 * 0.5 - 13)
    assert row_of(within_jobs, sex="f")["within_shortfall"] == pytest.approx(expected)


def test_strata_that_could_show_no_gap_give_no_shortfall(decisions):
    counts = [("f", "a", 30, 0), ("m", "a", 30, 0), ("m", "b", 30, 20)]
    assert (
        row_of(decisions("sex,job", counts).groups("sex", within="job"), sex="f")["within_shortfall"] is None
    )


def test_the_strata_are_worst_first_and_then_those_not_compared(within_jobs):
    order = [(row["sex"], row["job"]) for row in within_jobs.strata]
    assert (order[:3], len(order)) == ([("f", "clerk"), ("f", "cook"), ("f", "porter")], len(JOBS))


def test_a_stratum_has_its_own_exact_test(within_jobs):
    expected = stats.fisher_exact(square(60, 20, 40, 22)).pvalue
    assert within_jobs.strata[0]["fisher_p_value"] == pytest.approx(expected)


def test_a_stratum_that_passes_alone_is_not_called_more_than_chance(within_jobs):
    assert "none is more than chance by itself" in str(within_jobs)


def test_the_strata_without_information_are_counted_with_their_people(within_jobs):
    assert "Of 4 strata, 1 (4 people) carries no information" in str(within_jobs)


def test_the_json_of_the_strata_has_their_rows(within_jobs):
    rows = []
    for row in json.loads(within_jobs.to_json())["strata"]:
        rows.append(row.pop("group") | row.pop("stratum") | row)
    expected = [row | {"compared_with": row["compared_with"] and {"sex": "m"}} for row in within_jobs.strata]
    assert rows == expected


def test_the_json_of_the_strata_keeps_users_text(decisions):
    job = 'a "b"\\ é\x1b'
    audit = decisions("sex,job", [(sex, each, 20, 5) for sex in "fm" for each in (job, None)])
    strata = json.loads(audit.groups("sex", within="job").to_json())["strata"]
    assert {row["stratum"]["job"] for row in strata} == {job, None}


def test_asking_for_the_strata_puts_them_in_the_csv(jobs):
    assert jobs.groups("sex", within="job", strata=True).to_csv().startswith("sex,job,size,")


def test_asking_for_strata_needs_some(jobs):
    with pytest.raises(EvenhandError, match="Name what makes one with within="):
        jobs.groups("sex", strata=True)


def test_a_table_of_means_has_its_strata_too(audit, people):
    strata = audit.groups("team", top=50, measure="shift", within="size").strata
    assert len(strata) == len(people[["team", "size"]].drop_duplicates())


def test_there_may_be_more_strata_than_groups(warehouse):
    rows = np.arange(12_000)
    people = {
        "job": [f"R{row // 2}" for row in rows],
        "sex": np.where(rows % 2, "m", "f"),
        "hired": rows % 3 == 0,
    }
    audit = warehouse.classify("a", data=people, prediction="hired")
    assert len(audit.groups("sex", within="job").strata) == 12_000


def test_the_matched_applications(warehouse, data):
    audit = warehouse.classify("a", data=data("resumes") / "applications.csv", prediction="received_callback")
    row = row_of(audit.groups("race", within="job_ad_id"), race="black")
    assert (row["within_odds_ratio"], row["within_shortfall"]) == pytest.approx((0.467577, 39), abs=1e-6)


# Stages, and the gate.


@pytest.fixture(scope="module")
def teal_in_stages(shared_warehouse):
    people = people_from(["race"], TEAL).rename(columns={"hired": "exam"})
    promoted = people.groupby("race").cumcount() < people["race"].map({"Black": 11, "White": 35})
    people["promotion"] = promoted.astype(object).where(people["exam"])
    return shared_warehouse.funnel("teal-tests", data=people, stages=["exam", "promotion"])


def test_the_whole_of_several_stages_prints_the_tests_of_each(teal_in_stages):
    lines = str(teal_in_stages.groups("race", reference="race=White")).splitlines()
    assert ["exam", "Black", "0.68", "10.3", "−3.76", "<", "0.001"] in [line.split() for line in lines]


@pytest.mark.parametrize(
    ("rule", "passed"), [("shortfall<=10", False), ("shortfall<=11", True), ("z>=-2", False)]
)
def test_a_rule_on_a_test_covers_every_stage(teal_in_stages, rule, passed):
    assert teal_in_stages.check("race", require=rule, reference="race=White").passed is passed


@pytest.mark.parametrize(
    ("rule", "remedy"),
    [
        ("fisher_p_value>0.05", "two-sided"),
        ("within_odds_ratio>=0.8", "within_ratio"),
        ("within_shortfall<=5", "no strata"),
        ("shortfall<=@previous", "Compare it with a number"),
    ],
)
def test_a_rule_that_would_mislead_is_refused(teal, rule, remedy):
    with pytest.raises(EvenhandError, match=remedy):
        teal.check("race", require=rule)
