"""A classifier's measures against Fairlearn, scikit-learn and statsmodels."""

import itertools
import math
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import proportion_confint

import evenhand
from evenhand import EvenhandError
from tests.support import row_of

PEERS = {
    "selection_rate": fair.selection_rate,
    "tpr": fair.true_positive_rate,
    "fpr": fair.false_positive_rate,
    "fnr": fair.false_negative_rate,
    "tnr": fair.true_negative_rate,
    "precision": metrics.precision_score,
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1": metrics.f1_score,
}


@pytest.fixture(scope="module")
def people():
    random, size = np.random.default_rng(0), 900
    team, job = random.choice(list("abc"), size, p=[0.5, 0.3, 0.2]), random.integers(4, size=size)
    score = np.round(random.beta(2 + (team == "a") + job / 2, 3), 2)
    frame = pd.DataFrame({"team": team, "job": job, "score": score, "w": random.lognormal(0, 0.5, size)})
    return frame.assign(truth=(random.random(size) < score).astype(int), said=(score >= 0.5).astype(int))


@pytest.fixture(scope="module")
def build(people, tmp_path_factory):
    opened = evenhand.open(tmp_path_factory.mktemp("decisions"))
    usual = {"data": people, "label": "truth", "score": "score", "threshold": 0.5}
    names = (f"d{number}" for number in itertools.count())
    return cache(lambda **options: opened.classify(next(names), **usual | options))


@pytest.mark.parametrize("weight", [None, "w"])
def test_measures_agree_with_fairlearn_and_scikit_learn(build, people, weight):
    for row in build(weight=weight).groups("team"):
        team = people[people["team"] == row["team"]]
        weights = team["w"] if weight else None
        expected = {
            name: peer(team["truth"], team["said"], sample_weight=weights) for name, peer in PEERS.items()
        }
        expected["auc"] = metrics.roc_auc_score(team["truth"], team["score"], sample_weight=weights)
        expected["calibration"] = np.average(team["score"] - team["truth"], weights=weights)
        expected |= {"size": len(team), "selected": team["said"].sum()}
        assert {name: row[name] for name in expected} == pytest.approx(expected)


GAP_PEERS = {
    "demographic_parity_difference": fair.demographic_parity_difference,
    "demographic_parity_ratio": fair.demographic_parity_ratio,
    "equal_opportunity_difference": fair.equal_opportunity_difference,
    "equalized_odds_difference": fair.equalized_odds_difference,
    "demographic_parity_distance": partial(fair.demographic_parity_difference, method="to_overall"),
    "equalized_odds_distance": partial(fair.equalized_odds_difference, method="to_overall"),
}


@pytest.mark.parametrize("weight", [None, "w"])
def test_gaps_agree_with_fairlearn(build, people, weight):
    summary = build(weight=weight).groups("team").summary
    asked = {"sensitive_features": people["team"], "sample_weight": people["w"] if weight else None}
    expected = {name: peer(people["truth"], people["said"], **asked) for name, peer in GAP_PEERS.items()}
    assert {name: summary[name] for name in expected} == pytest.approx(expected)


def outside_their_intervals(figures, names):
    return [name for name in names if not figures[f"{name}_low"] < figures[name] < figures[f"{name}_high"]]


@pytest.mark.parametrize("weight", [None, "w"])
def test_each_measure_is_inside_its_interval(build, weight):
    for row in build(weight=weight).groups("team"):
        assert outside_their_intervals(row, [*PEERS, "auc"]) == []


@pytest.mark.parametrize("weight", [None, "w"])
def test_each_gap_is_inside_its_interval(build, weight):
    assert outside_their_intervals(build(weight=weight).groups("team").summary, GAP_PEERS) == []


def test_weighted_intervals_use_the_effective_n(build, people):
    row, own = next(iter(build(weight="w").groups("team"))), people[people["team"] == "a"]
    n = own["w"].sum() ** 2 / (own["w"] ** 2).sum()
    expected = proportion_confint(row["selection_rate"] * n, n, method="wilson")
    assert (row["selection_rate_low"], row["selection_rate_high"]) == pytest.approx(expected)


@pytest.mark.slow
def test_the_auc_interval_is_as_wide_as_a_bootstrap(build, people):
    random = np.random.default_rng(0)
    samples = (people.iloc[random.integers(len(people), size=len(people))] for _ in range(300))
    spread = np.std([metrics.roc_auc_score(sample["truth"], sample["score"]) for sample in samples])
    summary = build().groups("team").summary
    assert summary["auc_high"] - summary["auc_low"] == pytest.approx(2 * 1.96 * spread, rel=0.12)


@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.parametrize("reference", [None, "b"])
def test_contrasts_agree_with_scipy_and_statsmodels(build, people, adverse, reference):
    rows = build(adverse=adverse).groups("team", reference=reference and {"team": reference}, within="job")
    favoured, own = people["said"] != adverse, people["team"] == "a"
    other = people["team"] == reference if reference else ~own
    rates = favoured.groupby(people["team"]).mean()

    def table(chosen):
        return [
            [(side & chosen & favoured).sum(), (side & chosen & ~favoured).sum()] for side in (own, other)
        ]

    strata = StratifiedTable([table(people["job"] == job) for job in range(4)])
    expected = {
        "impact_ratio": rates["a"] / (rates[reference] if reference else rates.max()),
        "p_value": stats.fisher_exact(table(True)).pvalue,
        "within_ratio": strata.riskratio_pooled,
        "within_p_value": strata.test_null_odds(correction=False).pvalue,
    }
    row = next(iter(rows))
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-4)


@pytest.fixture(scope="module")
def berkeley(tmp_path_factory):
    """Bickel, Hammel and O'Connell, 1975: admitted and rejected men, then women, in six departments."""
    counts = [
        (512, 313, 89, 19),
        (353, 207, 17, 8),
        (120, 205, 202, 391),
        (138, 279, 131, 244),
        (53, 138, 94, 299),
        (22, 351, 24, 317),
    ]
    kinds = [("man", 1), ("man", 0), ("woman", 1), ("woman", 0)]
    rows = [(9, "woman", 0)]  # in a department with no man
    for department, four in enumerate(counts):
        for kind, count in zip(kinds, four, strict=True):
            rows += [(department, *kind)] * count
    applicants = pd.DataFrame(rows, columns=["department", "sex", "admitted"])
    warehouse = evenhand.open(tmp_path_factory.mktemp("berkeley"))
    audit = warehouse.classify("b", data=applicants, prediction="admitted")
    return audit.groups("sex", reference="sex=man", within="department")


def test_berkeleys_admissions_gap_goes_within_departments(berkeley):
    women = row_of(berkeley, sex="woman")
    assert women["impact_ratio_high"] < 1 < women["within_ratio"]


def test_berkeleys_test_within_departments_is_mantel_and_haenszels(berkeley):
    assert row_of(berkeley, sex="woman")["within_p_value"] == pytest.approx(0.2169, abs=1e-4)


def test_someone_with_nobody_alike_is_counted_as_unmatched(berkeley):
    assert row_of(berkeley, sex="woman")["within_unmatched"] == 1


def test_a_reversal_within_chance_is_not_claimed(berkeley):
    assert row_of(berkeley, sex="woman")["within_reversed"] is False
    assert "reverses" not in " ".join(berkeley.warnings)


def test_a_what_if_equals_an_audit_built_that_way(build):
    what_if = build().groups("team", threshold=0.7)
    built = build(threshold=0.7).groups("team")
    assert [row["fpr"] for row in what_if] == [row["fpr"] for row in built]


def test_a_what_if_is_labelled(build):
    assert "what-if" in str(build().groups("team", threshold=0.7))


def test_an_audits_own_threshold_is_no_what_if(build):
    assert "what-if" not in str(build(threshold=0.7).groups("team"))


def test_regression_agrees_with_scikit_learn(build, people):
    audit = build(task="regression", threshold=None, weight="w")
    result = audit.groups("team", measure="mae")
    for row in result:
        own = people[people["team"] == row["team"]]
        expected = {
            "mean_prediction": np.average(own["score"], weights=own["w"]),
            "mean_error": np.average(own["score"] - own["truth"], weights=own["w"]),
            "mae": metrics.mean_absolute_error(own["truth"], own["score"], sample_weight=own["w"]),
            "rmse": metrics.root_mean_squared_error(own["truth"], own["score"], sample_weight=own["w"]),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_a_regressions_gap_is_in_the_measure_tested(build):
    result = build(task="regression", threshold=None, weight="w").groups("team", measure="mae")
    assert result.summary["gap"] == pytest.approx(np.ptp([row["mae"] for row in result]))


@pytest.fixture(scope="module")
def without_positives(tmp_path_factory):
    """Nobody in team b has a positive true outcome."""
    outcomes = [0, 1] * 20 + [0] * 40
    table = {"team": ["a"] * 40 + ["b"] * 40, "label": outcomes, "prediction": outcomes}
    return evenhand.open(tmp_path_factory.mktemp("undefined")).classify("d", data=table).groups("team")


def test_a_rate_of_nobody_is_undefined(without_positives):
    assert row_of(without_positives, team="b")["tpr"] is None


def test_a_gap_in_an_undefined_rate_is_undefined(without_positives):
    assert without_positives.summary["equalized_odds_difference"] is None


def test_the_reason_for_an_undefined_rate_is_given(without_positives):
    assert "true outcome is positive" in without_positives.to_json()


def test_an_error_rate_needs_true_outcomes(build):
    with pytest.raises(EvenhandError, match="no true outcomes"):
        build(label=None).groups("team", measure="fpr")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "team=z"}, 'no team "z"'),
        ({"reference": "job=1"}, 'like "team=a"'),
        ({"reference": "team=c", "min_size": 500}, "a reference needs 500"),
        ({"within": "team"}, "makes the groups"),
        ({"top": 5}, "top= does not apply"),
    ],
)
def test_a_bad_question_is_named(build, options, message):
    with pytest.raises(EvenhandError, match=message):
        build().groups("team", **options)


def test_the_frontier_leaves_out_a_model_that_another_beats_on_both(demo):
    frontier = {row["model"]: row["frontier"] for row in demo["demo_lending"].compare()}
    assert frontier == {"simple": True, "revised": True, "current": False}


def test_compare_has_each_models_summary(demo):
    audit = demo["demo_lending"]
    for row in audit.compare():
        summary = dict(audit.groups(model=row["model"]).summary)
        del summary["ratio_ruled_out"]
        assert row == summary | {"model": row["model"], "frontier": row["frontier"], "one_class": False}


def test_only_the_base_of_a_ranking_agrees_wholly_with_it(demo):
    assert [row["kendall_tau"] == 1 for row in demo["demo_network"].compare()] == [True] + [False] * 6


def test_compas_is_as_propublica_published_it(warehouse, data):
    data("compas")
    warehouse.classify("compas", dataset="compas")
    counts = warehouse.sql(
        "SELECT count(*) AS n FROM compas.predictions JOIN compas.subjects USING (id)"
        " WHERE race IN ('African-American', 'Caucasian') GROUP BY race, label, prediction ORDER BY race,"
        " label, prediction"
    )
    assert [row["n"] for row in counts] == [990, 805, 532, 1369, 1139, 349, 461, 505]


def test_like_with_like_is_honest_when_everyone_is_selected(warehouse):
    frame = {"team": ["a", "b"] * 40, "job": ["x"] * 40 + ["y"] * 40, "y": [1] * 80}
    row = next(iter(warehouse.classify("d", data=frame, prediction="y").groups("team", within="job")))
    assert row["within_ratio"] == row["within_p_value"] == 1
    assert row["within_ratio_low"] < 0.95 < 1.05 < row["within_ratio_high"]


@pytest.fixture
def constant_amounts(warehouse):
    """The row of 30 people who all have 0.1, beside 40 who all have another amount."""

    def row_beside(other):
        table = {"team": ["a"] * 30 + ["b"] * 40, "job": ["x"] * 70, "y": [0.1] * 30 + [other] * 40}
        audit = warehouse.classify("d", data=table, prediction="y", task="regression")
        return row_of(audit.groups("team", within="job"), team="a")

    return row_beside


def test_equal_constant_amounts_do_not_differ(constant_amounts):
    row = constant_amounts(0.1)
    assert row["p_value"] == row["within_p_value"] == row["within_ratio"] == pytest.approx(1, rel=1e-9)


def test_unequal_constant_amounts_are_compared_by_counting_splits(constant_amounts):
    assert constant_amounts(-0.3)["p_value"] == pytest.approx(2 / math.comb(70, 30), rel=1e-9, abs=0)


def test_unequal_constant_amounts_differ_like_with_like(constant_amounts):
    assert constant_amounts(-0.3)["within_p_value"] != 1


def test_there_is_no_ratio_to_a_negative_amount(constant_amounts):
    assert constant_amounts(-0.3)["within_ratio"] is None


def test_a_rate_on_few_people_of_a_large_group_is_pointed_out(warehouse):
    frame = {"team": ["a"] * 60 + ["b"] * 60, "label": [0] * 3 + [1] * 57 + [0, 1] * 30, "y": [1] * 120}
    [warning] = warehouse.classify("d", data=frame, prediction="y").groups("team").warnings
    assert "false positive rate rests on fewer than 20 people in team a" in warning
