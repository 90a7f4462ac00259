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
from evenhand_pipeline.kinds.classification.experiments.models.learner import Sample, Training
from evenhand_pipeline.kinds.classification.experiments.models.levels import learn_cuts
from evenhand_pipeline.kinds.classification.experiments.models.reweighing import independence_weights
from tests.pipeline.kinds.classification.experiments.conftest import make_people

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def sample_of(frame):
    return Sample(frame.drop(columns=["group", "y"]), frame["group"], frame["group"].to_numpy(str))


def train(name, frame, **parameters):
    """Fits a built-in model on a frame, and returns a function from a frame to what it predicts."""
    training = Training(sample_of(frame), frame["y"].to_numpy(), "classification", 0, LEARNERS["logistic"]())
    predict = LEARNERS[name](**parameters).fit(training)
    return lambda other=frame: predict(sample_of(other))


def gap(values, frame, among=None):
    rows = np.ones(len(frame), bool) if among is None else frame["y"] == among
    return np.ptp(pd.Series(np.asarray(values, float))[rows].groupby(frame["group"]).mean())


def odds_gap(values, frame):
    return max(gap(values, frame, 0), gap(values, frame, 1))


def accuracy(values, frame):
    return (np.asarray(values) == frame["y"]).mean()


def test_logistic_is_scikit_learns_on_standardised_numbers(people):
    new, numbers = make_people(500, seed=1), ["skill", "wealth"]

    def by_hand(frame):
        scaled = (frame[numbers] - people[numbers].mean()) / people[numbers].std(ddof=0)
        return np.c_[scaled, pd.get_dummies(frame["town"])]

    expected = LogisticRegression().fit(by_hand(people), people["y"]).predict_proba(by_hand(new))
    assert train("logistic", people)(new).scores == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("measure", "size"), [(gap, 0.35), (odds_gap, 0.2)])
def test_logistic_has_the_disparity_that_the_remedies_are_to_mend(people, measure, size):
    assert measure(train("logistic", people)().predictions, people) > size


@pytest.mark.parametrize("name", ["boosting", "forest"])
@pytest.mark.slow
def test_trees_learn_what_a_line_cannot(name):
    known, new = (make_people(800, seed).assign(y=lambda f: (f["skill"].abs() < 0.7) * 1) for seed in (0, 1))
    by_line = accuracy(train("logistic", known)(new).predictions, new)
    by_trees = accuracy(train(name, known, trees=30)(new).predictions, new)
    assert by_line < 0.7 < 0.97 < by_trees


def test_encoding_copes_with_missing_and_unseen_values():
    encode = learn_encoding(pd.DataFrame({"n": [1, 3, None, 2], "c": ["a", "b", None, "a"]}))
    [row] = encode(pd.DataFrame({"n": [np.nan], "c": ["new"]}))
    assert row == pytest.approx([0, 3**0.5, 0, 0, 0])  # the median, marked as missing, and no category


@pytest.mark.parametrize("seed", range(3))
def test_reweighing_makes_label_and_group_independent(seed):
    frame = make_people(400, seed, "abc")
    weights = independence_weights(frame["group"], frame["y"])
    for _, own in frame.groupby("group"):
        assert np.average(own["y"], weights=weights[own.index]) == pytest.approx(frame["y"].mean())
        assert weights[own.index].sum() == pytest.approx(len(own))


@pytest.mark.slow
def test_reweighing_agrees_with_aif360(run, warehouse):
    run("reweighing", "aif360.algorithms.preprocessing.Reweighing", "logistic")
    scores = (
        warehouse.sql("FROM e.predictions").to_pandas().pivot(index="id", columns="model", values="score")
    )
    assert np.allclose(scores["reweighing"], scores["aif360.algorithms.preprocessing.Reweighing"])
    assert not np.allclose(scores["reweighing"], scores["logistic"], atol=0.01)


TO_REPAIR = pd.DataFrame({"group": [*"aaabbbccc"], "x": [1, 2, 3, 10, 20, 30, 4, 6, 100], "y": 0})


def test_feld_repairs_by_the_median_of_the_groups_quantiles():
    people = sample_of(TO_REPAIR)
    assert learn_repair(people, 1)(people)["x"].tolist() == [4, 6, 30] * 3


def test_feld_repairs_values_beyond_those_it_learned_from_and_keeps_blanks():
    new = pd.DataFrame({"group": [*"abbc"], "x": [2, 999, -5, None], "y": 0})
    assert learn_repair(sample_of(TO_REPAIR), 1)(sample_of(new))["x"].fillna(-1).tolist() == [6, 30, 4, -1]


def test_feld_can_repair_part_of_the_way():
    people = sample_of(TO_REPAIR)
    assert learn_repair(people, 0.5)(people)["x"][0] == 2.5


NEW = make_people(3000, seed=1)


def repaired_wealth(people, group):
    return learn_repair(sample_of(people), 1)(sample_of(NEW))["wealth"][NEW["group"] == group]


def test_feld_evens_the_distributions_of_new_rows(people):
    assert stats.ks_2samp(repaired_wealth(people, "a"), repaired_wealth(people, "b")).statistic < 0.06


def test_feld_keeps_the_order_within_a_group(people):
    repaired = repaired_wealth(people, "a")
    assert repaired[NEW["wealth"][repaired.index].sort_values().index].is_monotonic_increasing


def test_feld_narrows_the_gap(people):
    assert gap(train("feld", people)(NEW).predictions, NEW) < 0.08


def test_column_generation_narrows_the_gap(people):
    predictions = train("expgrad", people, solver="columns", rounds=8)().predictions
    assert gap(predictions, people) < 0.05


def test_correlation_leaves_none_with_any_group():
    from fairlearn.preprocessing import CorrelationRemover

    frame = make_people(900, groups="abbbc")
    cleaned = learn_removal(CorrelationRemover(), sample_of(frame))(sample_of(frame))
    assert np.ptp(pd.DataFrame(cleaned).groupby(frame["group"]).mean(), axis=0).max() < 1e-9


@pytest.mark.parametrize("name", ["expgrad", "hardt"])
@pytest.mark.parametrize(("constraint", "measure"), [("dp", gap), ("eo", odds_gap)])
@pytest.mark.slow
def test_randomised_models_meet_their_constraint(people, name, constraint, measure):
    many = pd.concat([people] * 20, ignore_index=True)  # so that the draws average out
    predictions = train(name, people, constraint=constraint)(many).predictions
    assert measure(predictions, many) < (0.05 if name == "expgrad" else 0.015)
    assert accuracy(predictions, many) > 0.65  # a coin's is 0.5


@pytest.mark.slow
def test_hardt_over_a_forest_holds_on_new_rows(run, trials):
    run(
        "forest:leaf=1,trees=30,label=deep",
        "hardt:base=deep,constraint=eo",
        data=make_people(6000),
        holdout=0.5,
    )
    deep, hardt = trials("split = 'test'")["equalized_odds_difference"]
    assert hardt < 0.08 < 0.2 < deep


@pytest.mark.slow
def test_gridsearch_takes_a_point_within_eps(people):
    tight, loose = (train("gridsearch", people, eps=eps)().predictions for eps in (0.03, 0.15))
    assert gap(tight, people) <= 0.06 < gap(loose, people) <= 0.3
    assert accuracy(loose, people) > accuracy(tight, people)


@pytest.mark.parametrize("groups", ["ab", "abc"])
@pytest.mark.slow
def test_zafar_is_the_optimum_that_cvxpy_finds(groups):
    import cvxpy as cp

    frame = make_people(600, groups=groups)
    x = learn_encoding(sample_of(frame).features)(sample_of(frame).features)
    theta, intercept = cp.Variable(x.shape[1]), cp.Variable()
    margin, z = x @ theta + intercept, pd.get_dummies(frame["group"]).to_numpy(float)
    loss = cp.sum(cp.logistic(cp.multiply(1 - 2 * frame["y"].to_numpy(), margin))) + cp.sum_squares(theta) / 2
    cp.Problem(cp.Minimize(loss), [cp.abs((z - z.mean(axis=0)).T @ margin / len(x)) <= 0.02]).solve()
    assert train("zafar", frame, eps=0.02)().scores == pytest.approx(
        1 / (1 + np.exp(-margin.value)), abs=2e-3
    )


def test_zafar_bounds_the_covariance_of_each_kind_of_error(people):
    predicted = train("zafar", people, constraint="eo", eps=0.005)()
    wrong = np.minimum(0, (2 * people["y"] - 1) * np.log(predicted.scores / (1 - predicted.scores)))
    for label in (0, 1):
        rows = people["y"] == label
        assert abs(np.cov(people["group"][rows] == "a", wrong[rows], ddof=0)[0, 1]) < 0.0052
    assert odds_gap(predicted.predictions, people) < 0.1
    assert accuracy(predicted.predictions, people) > 0.7


@pytest.fixture(scope="module")
def moved_by_calmon(people):
    """How many rows of each group, features and label the map is expected to give each features and label."""
    rows = people.assign(x0=(people["skill"] > 0) * 1, x1=(people["wealth"] > 1) * 1, label=people["y"])
    rows = rows[["group", "x0", "x1", "label"]]
    chances = LEARNERS["calmon"](change=0.3).learn_map(rows)
    return chances.mul(rows.value_counts().reindex(chances.index, fill_value=0), axis=0)


@pytest.mark.slow
def test_calmon_evens_the_labels(people, moved_by_calmon):
    positives = moved_by_calmon.xs(1, axis=1, level="label").sum(axis=1).groupby("group").sum()
    rates = positives / people["group"].value_counts()
    assert np.ptp(rates) < 0.051 < 0.25 < gap(people["y"], people)


@pytest.mark.slow
def test_calmon_keeps_within_its_limit_on_change(people, moved_by_calmon):
    moves = moved_by_calmon.groupby(["x0", "x1", "label"]).sum().sort_index().sort_index(axis=1)
    assert np.trace(moves) > 0.699 * len(people)


def test_calmons_levels_are_of_the_features_that_say_most(people):
    features = sample_of(people).features.assign(constant=1)
    assert list(learn_cuts(features, people["y"].to_numpy(), None)) == ["skill", "wealth", "town"]


@pytest.mark.slow
def test_calmon_predicts_for_new_people(people):
    new = make_people(1000, seed=1)
    predictions, free = (
        train("calmon", people, features="skill+wealth", change=0.3, eps=eps)(new).predictions
        for eps in (0.05, 1)
    )
    assert gap(predictions, new) < gap(free, new) - 0.05
    assert accuracy(predictions, new) > 0.65


@pytest.mark.parametrize(("rate", "label"), [("fpr", 0), ("fnr", 1)])
@pytest.mark.slow
def test_kearns_evens_its_rate_without_giving_up_on_anyone(people, rate, label):
    frame = people[:1200]
    many = pd.concat([frame] * 10, ignore_index=True)
    predictions = train("kearns", frame, rate=rate)(many).predictions
    assert gap(predictions, many, label) < 0.05
    assert accuracy(predictions, many) > 0.74


@pytest.mark.slow
def test_pleiss_evens_the_generalised_cost(people):
    people = people.assign(group=people["group"].mask(people.index % 2 == 0, "a"))
    many = pd.concat([people] * 10, ignore_index=True)
    before = train("logistic", people)(many).scores[:, 1]
    after = train("pleiss", people, cost="fpr")(many).scores
    assert gap(after, many, 0) < 0.01 < 0.05 < gap(before, many, 0)


@pytest.mark.slow
def test_pleiss_warns_when_the_costs_cannot_be_evened(people):
    with pytest.warns(UserWarning, match="cannot be evened"):
        train("pleiss", people, cost="fnr")


@pytest.mark.slow
def test_reject_option_meets_its_limit(people):
    predictions = train("reject-option", people[:800], eps=0.03)().predictions
    assert gap(predictions, people[:800]) <= 0.03
    assert accuracy(predictions, people[:800]) > 0.7


HAS_TORCH = find_spec("torch") is not None


@pytest.mark.skipif(HAS_TORCH, reason="torch is installed")
def test_adversarial_says_what_to_install(run):
    with pytest.raises(evenhand.EvenhandError, match=r'needs torch.*pip install "evenhand\[adversarial\]"'):
        run("adversarial")


@pytest.mark.slow
@pytest.mark.skipif(not HAS_TORCH, reason="torch is not installed")
def test_adversarial_narrows_the_gap(run, trials, people):
    run("adversarial:epochs=20,alpha=5", "logistic", data=people, holdout=0.3)
    adversarial, logistic = trials("split = 'test'").to_dict("records")
    assert adversarial["demographic_parity_difference"] < logistic["demographic_parity_difference"] - 0.1
    assert adversarial["accuracy"] > 0.65


@pytest.mark.slow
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


def test_kearns_leaves_aif360s_auditor_as_it_was(people):
    train("kearns", people[:100], rounds=2)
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
@pytest.mark.slow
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
