"""A classifier's measures against Fairlearn, scikit-learn and statsmodels."""

import math
from functools import partial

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
    return partial(opened.classify, "d", data=people, label="truth", score="score", threshold=0.5)


@pytest.mark.parametrize("weight", [None, "w"])
def test_measures_and_gaps_agree_with_fairlearn_and_scikit_learn(build, people, weight):
    result = build(weight=weight).groups("team")
    for row in result:
        own = people[people["team"] == row["team"]]
        weights = own["w"] if weight else None
        expected = {
            name: peer(own["truth"], own["said"], sample_weight=weights) for name, peer in PEERS.items()
        }
        expected["auc"] = metrics.roc_auc_score(own["truth"], own["score"], sample_weight=weights)
        expected["calibration"] = np.average(own["score"] - own["truth"], weights=weights)
        expected |= {"size": len(own), "selected": own["said"].sum()}
        assert {name: row[name] for name in expected} == pytest.approx(expected)
        assert all(row[f"{name}_low"] < row[name] < row[f"{name}_high"] for name in [*PEERS, "auc"])

    asked = {"sensitive_features": people["team"], "sample_weight": people["w"] if weight else None}
    peers = {
        "demographic_parity_difference": fair.demographic_parity_difference,
        "demographic_parity_ratio": fair.demographic_parity_ratio,
        "equal_opportunity_difference": fair.equal_opportunity_difference,
        "equalized_odds_difference": fair.equalized_odds_difference,
        "demographic_parity_distance": partial(fair.demographic_parity_difference, method="to_overall"),
        "equalized_odds_distance": partial(fair.equalized_odds_difference, method="to_overall"),
    }
    for name, peer in peers.items():
        assert result.summary[name] == pytest.approx(peer(people["truth"], people["said"], **asked))
        assert result.summary[f"{name}_low"] < result.summary[name] < result.summary[f"{name}_high"]


def test_weighted_intervals_use_the_effective_n(build, people):
    row, own = next(iter(build(weight="w").groups("team"))), people[people["team"] == "a"]
    n = own["w"].sum() ** 2 / (own["w"] ** 2).sum()
    expected = proportion_confint(row["selection_rate"] * n, n, method="wilson")
    assert (row["selection_rate_low"], row["selection_rate_high"]) == pytest.approx(expected)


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


def test_berkeleys_admissions_gap_goes_within_departments(warehouse):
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
    rows = [
        (job, *kind)
        for job, four in enumerate(counts)
        for kind, n in zip(kinds, four, strict=True)
        for _ in range(n)
    ]
    data = pd.DataFrame([*rows, (9, "woman", 0)], columns=["department", "sex", "admitted"])
    result = warehouse.classify("b", data=data, prediction="admitted").groups(
        "sex", reference="sex=man", within="department"
    )
    women = list(result)[1]
    assert women["impact_ratio_high"] < 1 < women["within_ratio"]
    assert women["within_p_value"] == pytest.approx(0.2169, abs=1e-4)
    assert (women["within_reversed"], women["within_unmatched"]) == (False, 1)
    assert not any("reverses" in warning for warning in result.warnings)


def test_a_what_if_is_labelled_and_equals_an_audit_built_that_way(build):
    what_if, built = build().groups("team", threshold=0.7), build(threshold=0.7).groups("team")
    assert [row["fpr"] for row in what_if] == [row["fpr"] for row in built]
    assert ("what-if" in str(what_if), "what-if" in str(built)) == (True, False)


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
    assert result.summary["gap"] == pytest.approx(np.ptp([row["mae"] for row in result]))


def test_what_cannot_be_measured_is_undefined_with_its_reason(warehouse):
    data = {"team": ["a"] * 40 + ["b"] * 40, "y": [0, 1] * 20 + [0] * 40}
    result = warehouse.classify("d", data=data | {"truth": data["y"]}, label="truth", prediction="y").groups(
        "team"
    )
    assert (list(result)[1]["tpr"], result.summary["equalized_odds_difference"]) == (None, None)
    assert "true outcome is positive" in result.to_json()
    with pytest.raises(EvenhandError, match="no true outcomes"):
        warehouse.classify("d", data=data, prediction="y").groups("team", measure="fpr")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "team=z"}, 'no team "z"'),
        ({"reference": "job=1"}, 'like "team=a"'),
        ({"reference": "team=c", "min_size": 500}, "a reference needs 500"),
        ({"within": "team"}, "makes the groups"),
        ({"top": 5}, "--top does not apply"),
    ],
)
def test_a_bad_question_is_named(build, options, message):
    with pytest.raises(EvenhandError, match=message):
        build().groups("team", **options)


def test_compare_has_each_models_summary_and_the_frontier(demo):
    audit = demo["demo_lending"]
    rows = {row.pop("model"): row for row in audit.compare()}
    assert {model: row.pop("frontier") for model, row in rows.items()} == {
        "simple": True,
        "revised": True,
        "current": False,
    }
    for model in audit.models:
        summary = audit.groups(model=model).summary
        assert rows[model] | {"ratio_ruled_out": summary["ratio_ruled_out"]} == summary | {"one_class": False}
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
    assert (row["within_ratio"], row["within_p_value"]) == (1, 1)
    assert row["within_ratio_low"] < 0.95 < 1.05 < row["within_ratio_high"]


@pytest.mark.parametrize(("other", "p_value"), [(0.1, 1), (-0.3, 2 / math.comb(70, 30))])
def test_constant_amounts_are_compared_by_counting_splits(warehouse, other, p_value):
    frame = {"team": ["a"] * 30 + ["b"] * 40, "job": ["x"] * 70, "y": [0.1] * 30 + [other] * 40}
    audit = warehouse.classify("d", data=frame, prediction="y", task="regression")
    row = next(iter(audit.groups("team", within="job")))
    assert row["p_value"] == pytest.approx(p_value, rel=1e-9, abs=0)
    assert (row["within_p_value"] == 1, row["within_ratio"] is None) == (other > 0, other < 0)


def test_a_rate_on_few_people_of_a_large_group_is_pointed_out(warehouse):
    frame = {"team": ["a"] * 60 + ["b"] * 60, "label": [0] * 3 + [1] * 57 + [0, 1] * 30, "y": [1] * 120}
    [warning] = warehouse.classify("d", data=frame, prediction="y").groups("team").warnings
    assert "false positive rate rests on fewer than 20 people in team a" in warning
