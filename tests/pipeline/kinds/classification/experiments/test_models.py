"""Each model keeps the promise that its paper makes."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import evenhand
from evenhand_pipeline.kinds.classification.experiments.models import LEARNERS, aif360_adapter
from evenhand_pipeline.kinds.classification.experiments.models.fairlearn_adapter import learn_removal
from evenhand_pipeline.kinds.classification.experiments.models.feld import learn_repair
from evenhand_pipeline.kinds.classification.experiments.models.fitting import learn_encoding
from evenhand_pipeline.kinds.classification.experiments.models.reweighing import independence_weights
from tests.pipeline.kinds.classification.experiments.conftest import make_people

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def gap(values, frame, among=None):
    rows = np.ones(len(frame), bool) if among is None else frame["y"] == among
    return np.ptp(pd.Series(np.asarray(values, float))[rows].groupby(frame["group"]).mean())


def odds_gap(values, frame):
    return max(gap(values, frame, 0), gap(values, frame, 1))


def accuracy(values, frame):
    return (np.asarray(values) == frame["y"]).mean()


def test_logistic_is_scikit_learns_on_standardised_numbers(train, people):
    new, numbers = make_people(500, seed=1), ["skill", "wealth"]

    def by_hand(frame):
        scaled = (frame[numbers] - people[numbers].mean()) / people[numbers].std(ddof=0)
        return np.c_[scaled, pd.get_dummies(frame["town"])]

    expected = LogisticRegression().fit(by_hand(people), people["y"]).predict_proba(by_hand(new))
    assert train("logistic", people)(new).scores == pytest.approx(expected, abs=1e-6)
    # The disparity that the other tests see mended.
    assert gap(train("logistic", people)().predictions, people) > 0.35
    assert odds_gap(train("logistic", people)().predictions, people) > 0.2


@pytest.mark.parametrize("name", ["boosting", "forest"])
def test_trees_learn_what_a_line_cannot(train, name):
    known, new = (make_people(800, seed).assign(y=lambda f: (f["skill"].abs() < 0.7) * 1) for seed in (0, 1))
    assert accuracy(train(name, known, trees=30)(new).predictions, new) > 0.97
    assert accuracy(train("logistic", known)(new).predictions, new) < 0.7


def test_encoding_copes_with_missing_and_unseen_values():
    encode = learn_encoding(pd.DataFrame({"n": [1, 3, None, 2], "c": ["a", "b", None, "a"]}))
    [row] = encode(pd.DataFrame({"n": [np.nan], "c": ["new"]}))
    assert row == pytest.approx([0, 3**0.5, 0, 0, 0])  # the median, marked as missing, and no category


@pytest.mark.parametrize("seed", range(3))
def test_reweighing_makes_label_and_group_independent(train, seed):
    frame = make_people(400, seed, "abc")
    weights = independence_weights(frame["group"], frame["y"])
    for _, own in frame.groupby("group"):
        assert np.average(own["y"], weights=weights[own.index]) == pytest.approx(frame["y"].mean())
        assert weights[own.index].sum() == pytest.approx(len(own))


def test_reweighing_agrees_with_aif360(run, warehouse):
    run("reweighing", "aif360.algorithms.preprocessing.Reweighing", "logistic")
    scores = (
        warehouse.sql("FROM e.predictions").to_pandas().pivot(index="id", columns="model", values="score")
    )
    assert np.allclose(scores["reweighing"], scores["aif360.algorithms.preprocessing.Reweighing"])
    assert not np.allclose(scores["reweighing"], scores["logistic"], atol=0.01)


def test_feld_repairs_by_the_median_of_the_groups_quantiles(train):
    frame = pd.DataFrame({"group": [*"aaabbbccc"], "x": [1, 2, 3, 10, 20, 30, 4, 6, 100], "y": 0})
    new = pd.DataFrame({"group": [*"abbc"], "x": [2, 999, -5, None], "y": 0})
    repair = learn_repair(train.people(frame), 1)
    assert repair(train.people(frame))["x"].tolist() == [4, 6, 30] * 3
    assert repair(train.people(new))["x"].fillna(-1).tolist() == [6, 30, 4, -1]
    assert learn_repair(train.people(frame), 0.5)(train.people(frame))["x"][0] == 2.5


def test_feld_evens_new_rows_and_keeps_their_order(train, people):
    new = make_people(3000, seed=1)
    repaired = learn_repair(train.people(people), 1)(train.people(new))
    a, b = (repaired["wealth"][new["group"] == name] for name in "ab")
    assert stats.ks_2samp(a, b).statistic < 0.06
    assert a[new["wealth"][a.index].sort_values().index].is_monotonic_increasing
    assert gap(train("feld", people)(new).predictions, new) < 0.08


def test_correlation_leaves_none_with_any_group(train):
    from fairlearn.preprocessing import CorrelationRemover

    frame = make_people(900, groups="abbbc")
    cleaned = learn_removal(CorrelationRemover(), train.people(frame))(train.people(frame))
    assert np.ptp(pd.DataFrame(cleaned).groupby(frame["group"]).mean(), axis=0).max() < 1e-9


@pytest.mark.parametrize("name", ["expgrad", "hardt"])
@pytest.mark.parametrize(("constraint", "measure"), [("dp", gap), ("eo", odds_gap)])
def test_randomised_models_meet_their_constraint(train, people, name, constraint, measure):
    many = pd.concat([people] * 20, ignore_index=True)  # so that the draws average out
    predictions = train(name, people, constraint=constraint)(many).predictions
    assert measure(predictions, many) < (0.05 if name == "expgrad" else 0.015)
    assert accuracy(predictions, many) > 0.65  # a coin's is 0.5


def test_hardt_over_a_forest_holds_on_new_rows(run, trials):
    run(
        "forest:leaf=1,trees=30,label=deep",
        "hardt:base=deep,constraint=eo",
        data=make_people(6000),
        holdout=0.5,
    )
    deep, hardt = trials("split = 'test'")["equalized_odds_difference"]
    assert hardt < 0.08 < 0.2 < deep


def test_gridsearch_takes_a_point_within_eps(train, people):
    tight, loose = (train("gridsearch", people, eps=eps)().predictions for eps in (0.03, 0.15))
    assert gap(tight, people) <= 0.06 < gap(loose, people) <= 0.3
    assert accuracy(loose, people) > accuracy(tight, people)


@pytest.mark.parametrize("groups", ["ab", "abc"])
def test_zafar_is_the_optimum_that_cvxpy_finds(train, groups):
    import cvxpy as cp

    frame = make_people(600, groups=groups)
    x = learn_encoding(train.people(frame).features)(train.people(frame).features)
    theta, intercept = cp.Variable(x.shape[1]), cp.Variable()
    margin, z = x @ theta + intercept, pd.get_dummies(frame["group"]).to_numpy(float)
    loss = cp.sum(cp.logistic(cp.multiply(1 - 2 * frame["y"].to_numpy(), margin))) + cp.sum_squares(theta) / 2
    cp.Problem(cp.Minimize(loss), [cp.abs((z - z.mean(axis=0)).T @ margin / len(x)) <= 0.02]).solve()
    assert train("zafar", frame, eps=0.02)().scores == pytest.approx(
        1 / (1 + np.exp(-margin.value)), abs=2e-3
    )


def test_zafar_bounds_the_covariance_of_each_kind_of_error(train, people):
    predicted = train("zafar", people, constraint="eo", eps=0.005)()
    wrong = np.minimum(0, (2 * people["y"] - 1) * np.log(predicted.scores / (1 - predicted.scores)))
    for label in (0, 1):
        rows = people["y"] == label
        assert abs(np.cov(people["group"][rows] == "a", wrong[rows], ddof=0)[0, 1]) < 0.0052
    assert odds_gap(predicted.predictions, people) < 0.1
    assert accuracy(predicted.predictions, people) > 0.7


def test_calmon_evens_the_labels_within_its_limit_on_change(train, people):
    rows = people.assign(x0=(people["skill"] > 0) * 1, x1=(people["wealth"] > 1) * 1, label=people["y"])
    rows = rows[["group", "x0", "x1", "label"]]
    chances = LEARNERS["calmon"](change=0.3).learn_map(rows)
    counts = rows.value_counts().reindex(chances.index, fill_value=0)
    moved = chances.mul(counts, axis=0)
    rates = (
        moved.xs(1, axis=1, level="label").sum(axis=1).groupby("group").sum() / counts.groupby("group").sum()
    )
    assert np.ptp(rates) < 0.051 < 0.25 < gap(people["y"], people)
    assert np.trace(moved.groupby(["x0", "x1", "label"]).sum().sort_index().sort_index(axis=1)) > 0.699 * len(
        rows
    )


def test_calmon_predicts_for_new_people(train, people):
    new = make_people(1000, seed=1)
    predictions, free = (
        train("calmon", people, features="skill+wealth", change=0.3, eps=eps)(new).predictions
        for eps in (0.05, 1)
    )
    assert gap(predictions, new) < gap(free, new) - 0.05
    assert accuracy(predictions, new) > 0.65


@pytest.mark.parametrize(("rate", "label"), [("fpr", 0), ("fnr", 1)])
def test_kearns_evens_its_rate_without_giving_up_on_anyone(train, people, rate, label):
    frame = people[:1200]
    many = pd.concat([frame] * 10, ignore_index=True)
    predictions = train("kearns", frame, rate=rate)(many).predictions
    assert gap(predictions, many, label) < 0.05
    assert accuracy(predictions, many) > 0.74


def test_pleiss_evens_the_generalised_cost(train, people):
    hopeless, people = people, people.assign(group=people["group"].mask(people.index % 2 == 0, "a"))
    many = pd.concat([people] * 10, ignore_index=True)
    before, after = (
        train("logistic", people)(many).scores[:, 1],
        train("pleiss", people, cost="fpr")(many).scores,
    )
    assert gap(after, many, 0) < 0.01 < 0.05 < gap(before, many, 0)
    with pytest.warns(UserWarning, match="cannot be evened"):
        train("pleiss", hopeless, cost="fnr")


def test_reject_option_meets_its_limit(train, people):
    predictions = train("reject-option", people[:800], eps=0.03)().predictions
    assert gap(predictions, people[:800]) <= 0.03
    assert accuracy(predictions, people[:800]) > 0.7


def test_adversarial_narrows_the_gap_or_says_what_to_install(run, trials, people):
    if find_spec("torch") is None:
        with pytest.raises(
            evenhand.EvenhandError, match=r'needs torch.*pip install "evenhand\[adversarial\]"'
        ):
            run("adversarial")
        return
    run("adversarial:epochs=20,alpha=5", "logistic", data=people, holdout=0.3)
    adversarial, logistic = trials("split = 'test'").to_dict("records")
    assert adversarial["demographic_parity_difference"] < logistic["demographic_parity_difference"] - 0.1
    assert adversarial["accuracy"] > 0.65


def test_other_estimators_run_by_import_path(run, trials, people):
    gaps = {
        "fairlearn.reductions.ExponentiatedGradient:constraints=TruePositiveRateParity": "equal_opportunity",
        "fairlearn.postprocessing.ThresholdOptimizer:constraints=equalized_odds": "equalized_odds",
        "fairlearn.preprocessing.CorrelationRemover:alpha=1": "demographic_parity",
        "aif360.algorithms.inprocessing.GridSearchReduction:grid_size=21": "demographic_parity",
        "aif360.algorithms.postprocessing.EqOddsPostprocessing": "equalized_odds",
    }
    run(*gaps, "sklearn.tree.DecisionTreeClassifier:max_depth=3", data=people, holdout=0.1)
    rows = trials("split = 'train'").set_index("model")
    assert (rows["accuracy"] > 0.65).all()
    assert {model: rows[f"{gap}_difference"][model] < 0.07 for model, gap in gaps.items()} == dict.fromkeys(
        gaps, True
    )
    with aif360_adapter.quietly():
        from aif360.algorithms.inprocessing import gerryfair, gerryfair_classifier
    assert gerryfair_classifier.Auditor is gerryfair.auditor.Auditor


def test_adult_gives_the_published_figures(warehouse, data, trials):
    data("adult")
    published = {  # from Fairlearn and AIF360, and a direct solution of Zafar's constraint
        "logistic": (0.8515, 0.1675),
        "hardt": (0.8303, 0.0050),
        "zafar": (0.8367, 0.0353),
        "reweighing": (0.8448, 0.0847),
        "correlation": (0.8437, 0.0807),
        "feld": (0.8511, 0.1598),
    }
    audit = warehouse.experiment("e", dataset="adult:split=published", models=list(published), jobs=1)
    assert audit.subjects == 16281
    for row in trials("split = 'test'").itertuples():
        assert row.accuracy == pytest.approx(published[row.model][0], abs=0.002)
        assert row.demographic_parity_difference == pytest.approx(published[row.model][1], abs=0.006)


@pytest.mark.parametrize(
    ("constraint", "gap"), [("dp", "demographic_parity_difference"), ("eo", "equalized_odds_difference")]
)
def test_column_generation_meets_expgrads_constraint_as_accurately_as_fairlearn(warehouse, constraint, gap):
    random = np.random.default_rng(0)
    group = random.choice(["a", "b", "c"], 6000)
    x = random.normal(size=(6000, 3)) + np.outer(group == "a", [1, 2, 0])
    people = {
        "g": group,
        "x": x[:, 0],
        "z": x[:, 1],
        "w": x[:, 2],
        "y": x @ [1, 0, 1] + random.normal(size=6000) > 0.5,
    }
    models = ["logistic", f"expgrad:constraint={constraint},solver=columns|fairlearn"]
    warehouse.experiment("e", data=people, label="y", sensitive="g", models=models, holdout=0.1, jobs=1)
    plain, ours, theirs = warehouse.sql("FROM e.trials WHERE split = 'train'")
    assert ours[gap] < 0.04 < plain[gap]  # twice eps, and the noise of drawing from the mixture
    assert ours["accuracy"] > theirs["accuracy"] - 0.01
