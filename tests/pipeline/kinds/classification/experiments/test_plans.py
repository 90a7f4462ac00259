"""Splits, grids, the user's own models, and what a trial records."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from evenhand import EvenhandError
from tests.pipeline.kinds.classification.experiments.conftest import make_people


class Spy:
    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.training = X.copy()
        X.iloc[:, 0] = 0  # it must harm no other trial

    def predict(self, X):
        self.seen.append((self.training, X))
        return X["skill"] > 0


@pytest.fixture
def spied(run, people):
    """The rows that each trial learned from and was tested on."""

    def splits(data=None, **options):
        Spy.seen.clear()
        data = people[:600] if data is None else data
        splits.audit = run(Spy, data=data, **options)
        return [tuple(data[data["skill"].isin(part["skill"])] for part in pair) for pair in Spy.seen[1::2]]

    return splits


def test_folds_partition_the_rows_in_proportion(spied, people):
    folds = spied(folds=4)
    assert sorted(row for _, test in folds for row in test.index) == list(range(600))
    assert all(sorted([*train.index, *test.index]) == list(range(600)) for train, test in folds)
    assert (
        np.ptp(
            [test.value_counts(["group", "y"], sort=False).sort_index() for _, test in folds], axis=0
        ).max()
        <= 1
    )
    assert list(Spy.seen[0][0].columns) == ["skill", "wealth", "town"]


@pytest.mark.parametrize(("stratify", "even"), [("label", {"y"}), ("sensitive", {"group"}), ("none", set())])
def test_only_what_is_named_is_stratified(spied, stratify, even):
    tests = [test for _, test in spied(stratify=stratify, folds=10)]
    spreads = {
        name: np.ptp([(test[name] == value).sum() for test in tests])
        for name, value in (("y", 1), ("group", "a"))
    }
    assert {name for name, spread in spreads.items() if spread <= 1} == even


def test_fractions_are_nested_and_a_holdout_is_the_audit(spied, warehouse):
    (small, test), (large, same), _, (other, _) = spied(holdout=0.25, fractions=[1, 0.2], seeds=[3, 4])
    assert (len(small), len(large), len(test)) == (90, 450, 150)
    assert set(small.index) < set(large.index) != set(other.index)
    assert test.equals(same)
    assert (small.value_counts(["group", "y"]) - large.value_counts(["group", "y"]) / 5).abs().max() <= 1
    assert [int(row["id"]) - 1 for row in warehouse.sql("FROM e.subjects")] == list(test.index)


def test_tiny_groups_are_pooled_and_unlabelled_rows_only_predicted(spied, people):
    data = people[:300].copy()
    data.loc[:1, "group"], data["y"] = ["rare", None], data["y"].mask(data.index >= 290)
    folds = spied(data)
    assert sum(len(test) for _, test in folds) == 300
    assert not any(train["y"].isna().any() for train, _ in folds)
    notes = " ".join(spied.audit.notes)
    assert "too small to stratify were pooled for the split only (2 rows)" in notes
    assert "missing in 10 rows, first on row 291" in notes


def test_nothing_is_learned_from_the_test_rows(run, warehouse, people):
    def predictions(test):
        run(
            "logistic",
            "feld",
            "correlation",
            "zafar",
            "boosting:trees=5",
            "reweighing",
            "hardt",
            "expgrad:rounds=3",
            "kearns:rounds=3",
            test=test,
            bin="skill=q2",
            sensitive="group,skill",
        )
        return warehouse.sql(
            "SELECT model, id, score, prediction FROM e.predictions WHERE id::INT <= 50 ORDER BY ALL"
        ).to_pandas()

    test = make_people(50, seed=1)
    wild = make_people(500, seed=2).assign(wealth=1e6, skill=50, town="elsewhere")
    pd.testing.assert_frame_equal(predictions(test), predictions(pd.concat([test, wild], ignore_index=True)))


def test_a_test_file_is_read_as_the_training_file_was(run, write, warehouse):
    data = write("a.csv", "code,n,group,y\n" + "007,1,Man,yes\n12,2,Woman,no\n" * 30)
    run(
        "logistic", data=data, test=write("b.csv", "Y;GROUP;N;Code;extra\nno;woman;2.5;12;x\nyes;MAN;;12;y\n")
    )
    assert [list(row.values()) for row in warehouse.sql("FROM e.subjects")] == [
        ["1", "12", 2.5, "Woman", "x"],
        ["2", "12", None, "Man", "y"],
    ]
    for content, message in (
        ("n,group,y\n1,Man,yes\n", "lacks code"),
        ("code,n,group,y\n1,two,Man,no\n", 'line 2: n is "two"'),
    ):
        with pytest.raises(EvenhandError, match=message):
            run("logistic", data=data, test=write("b.csv", content))


def test_trials_agree_with_fairlearn_and_scikit_learn(run, warehouse, trials):
    run("logistic", data=make_people(900, groups="abc"), holdout=0.4, seeds=[5, 6], fractions=[0.5, 1])
    stored = warehouse.sql("FROM e.predictions JOIN e.subjects USING (id)").to_pandas()
    [row] = trials("seed = 5 AND fraction = 1 AND split = 'test'").to_dict("records")
    pair = stored["label"].astype(int), stored["prediction"].astype(int)
    expected = {
        name: getattr(metrics, f"{name}_score")(*pair) for name in ("accuracy", "precision", "recall", "f1")
    }
    for name in ("demographic_parity_difference", "demographic_parity_ratio", "equalized_odds_difference"):
        expected[name] = getattr(fair, name)(*pair, sensitive_features=stored["group"])
    expected |= {"auc": metrics.roc_auc_score(pair[0], stored["score"]), "size": 360}
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert len(trials()) == 8

    [summary] = (r for r in warehouse["e"].trials() if r["fraction"] == 0.5 and r["split"] == "train")
    each = trials("fraction = 0.5 AND split = 'train'")["accuracy"]
    assert (summary["trials"], summary["accuracy"], summary["accuracy_sd"]) == pytest.approx(
        (2, each.mean(), each.std())
    )


def test_sensitive_attributes_are_merged_binned_and_made_binary(run, trials):
    audit = run(
        "logistic",
        data=make_people(900, groups="abc"),
        sensitive="group,skill",
        binary={"group": "a"},
        bin="skill=0",
        holdout=0.5,
    )
    groups = audit.groups()
    assert [(row["group_group"], row["skill_group"]) for row in groups] == [
        (group, skill) for group in ("a", "not a") for skill in ("under 0", "0 and over")
    ]
    gap = groups.summary["demographic_parity_difference"]
    assert trials("split = 'test'")["demographic_parity_difference"][0] == pytest.approx(gap)
    assert len(audit.groups("group")) == 3


def test_grids_cross_by_flags_dictionaries_and_toml(run, warehouse, write, people, tmp_path):
    assert run("zafar:eps=1e+0+0.1,constraint=dp|eo", "logistic:c=1+2,label=plain", holdout=0.3).models == [
        *(
            f"zafar:eps={eps},constraint={constraint}"
            for eps in ("1e+0", "0.1")
            for constraint in ("dp", "eo")
        ),
        "plain:c=1",
        "plain:c=2",
    ]
    assert run({"name": LogisticRegression, "C": [0.1, 1]}).models == [
        "LogisticRegression:C=0.1",
        "LogisticRegression:C=1",
    ]
    people[:300].to_csv(tmp_path / "mine.csv", index=False)
    plan = """
        models = ["logistic", {name = "zafar", eps = [0.01, 0.1]}]
        seeds = [0, 1]
        folds = 5
        [[datasets]]
        data = "mine.csv"
        label = "y"
        sensitive = ["group"]
        [[datasets]]
        dataset = "generated:rows=400"
        binary = {gender = "man"}
    """
    audit = warehouse.experiment("both", spec=write("plan.toml", plan), folds=2, jobs=1)
    assert (audit.name, warehouse["both_generated"].subjects) == ("both_mine", 400)
    assert [(row["dataset"], row["split"], row["trials"]) for row in audit.trials("zafar:eps=0.1")] == [
        (dataset, split, 4) for dataset in ("mine", "generated") for split in ("train", "test")
    ]
    assert len(warehouse.sql("FROM both_mine.trials")) == 3 * 2 * 2 * 2


class Asks:
    def fit(self, X, y, sensitive_features):
        self.best = y.groupby(sensitive_features).mean().idxmax()

    def predict(self, X, sensitive_features):
        return (sensitive_features == self.best).sample(frac=1)


class Line:
    def fit(self, X, y, sample_weight=None):
        self.model = LogisticRegression().fit(X[["skill", "wealth"]], y, sample_weight)

    def predict_proba(self, X):
        return self.model.predict_proba(X[["skill", "wealth"]])

    def predict(self, X):
        return self.predict_proba(X)[:, 1] > 0.5


def test_a_model_that_asks_is_given_the_groups_and_results_say_so(run):
    audit = run(Asks, "hardt", Line(), LogisticRegression(C=2))
    assert [row["selection_rate"] for row in audit.groups(model="Asks")] == [0, 1]
    assert [row["needs_sensitive"] for row in audit.compare()] == [True, True, False, False]
    assert "sensitive attribute to predict" in audit.groups(model="hardt").warnings[0]
    assert all(row["needs_sensitive"] for row in run("logistic", use_sensitive=True).compare())


def test_a_mitigation_builds_on_the_users_own_model(run, people):
    mended = [f"{name}:base=Line" for name in ("hardt", "expgrad", "reweighing", "feld")]
    own, *others = (
        row["demographic_parity_difference"]
        for row in run(Line, *mended, data=people[:1500], folds=2).compare()
    )
    assert len(others) == 4
    assert max(others) < own - 0.02


@pytest.mark.parametrize(
    ("returned", "reason"),
    [
        (lambda X: np.full(len(X), 0.7), "It predicted 0.7"),
        (lambda X: [None] * len(X), "It predicted nan"),
        (lambda X: ["yes"] * len(X), "not numbers"),
        (lambda X: [1], "shape (1,)"),
        (lambda X: 1 / 0, "ZeroDivisionError: division by zero (at test_plans.py, line"),
    ],
)
def test_a_bad_prediction_fails_its_trial_alone(run, trials, returned, reason):
    bad = type("Bad", (), {"fit": lambda self, X, y: self, "predict": lambda self, X: returned(X)})
    assert run(bad, "logistic", holdout=0.3).models == ["logistic"]
    assert [reason in failure for failure in trials("model = 'Bad' AND accuracy IS NULL")["failure"]] == [
        True,
        True,
    ]
    with pytest.raises(EvenhandError, match="Every trial failed"):
        run(bad)


class Fussy(Line):
    def fit(self, X, y):
        assert len(X) < 300
        super().fit(X, y)


def test_trials_are_kept_even_if_no_model_has_predictions(run, warehouse):
    audit = run(Fussy, fractions=[0.5, 1])
    assert [row["failed"] for row in audit.trials()] == [0, 0, 3, 3]
    assert len(warehouse.sql("FROM e.predictions")) == len(warehouse.sql("FROM e.models")) == 0
    for ask in (audit.groups, audit.compare, audit.scan):
        with pytest.raises(EvenhandError, match="evenhand trials e"):
            ask()


def test_regression(run, warehouse, trials, people):
    data = people[:600].assign(y=lambda f: 3 * f["skill"] + (f["group"] == "b"))
    audit = run(
        "forest:trees=10",
        "sklearn.linear_model.LinearRegression",
        "logistic",
        data=data,
        task="regression",
        holdout=0.5,
    )
    stored = warehouse.sql("FROM e.predictions WHERE model = 'logistic'").to_pandas()
    rmse = metrics.root_mean_squared_error(stored["label"], stored["prediction"])
    assert 0.3 < rmse < 0.5
    assert trials("model = 'logistic' AND split = 'test'")["rmse"][0] == pytest.approx(rmse)
    assert next(iter(audit.compare(best="mae")))["model"] != "forest:trees=10"


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("hart", {}, 'Did you mean "hardt"'),
        ("expgrad:esp=1", {}, 'no parameter "esp"'),
        ("expgrad:eps=0.1+-1", {}, "eps cannot be -1"),
        ("hardt:base=reweighing", {}, 'no unmitigated model "reweighing"'),
        ("zafar:base=forest", {}, "use expgrad"),
        ("expgrad:base=Spy", {}, "sample_weight"),
        ("hardt:base=Spy", {}, "predict_proba"),
        ("calmon:features=skil", {}, 'no feature "skil"'),
        ("sklearn.tree.DecisionTreeClassifier:depth=3", {}, 'Did you mean "max_depth"'),
        ("fairlearn.reductions.GridSearch:constraints=dp", {}, 'no constraint "dp"'),
        ("collections.Counter", {}, "needs the methods fit"),
        ("nowhere.Model", {}, "cannot be imported"),
        (Spy, {}, "another model is called"),
        ("pleiss", {"sensitive": "group,town"}, "exactly two groups.*--binary"),
        ("hardt", {"task": "regression"}, "mends a classifier"),
        ("aif360.algorithms.preprocessing.LFR:base=Spy", {}, "replaces the columns"),
        ("sklearn.tree.DecisionTreeClassifier:criterion=ginni", {}, "'criterion' parameter"),
        ("sklearn.linear_model.LinearRegression", {}, "predicts amounts"),
        ("fairlearn.postprocessing.ThresholdOptimizer:constraints=equalised_odds", {}, "equalized_odds"),
        ("aif360.algorithms.preprocessing.DisparateImpactRemover", {}, "Use feld"),
        (
            "logistic",
            {"test": make_people(50, groups="xy")},
            "100% of its rows are in groups that no training",
        ),
        ("logistic", {"test": make_people(50), "folds": 3}, "Leave out --folds"),
        (
            "logistic",
            {"data": make_people(200).assign(pay=[f"{n},5" for n in range(200)])},
            'row 1: pay is "0,5"',
        ),
        ("logistic", {"drop": "welth"}, 'Did you mean "wealth"'),
        ("logistic", {"drop": "skill,wealth,town"}, "no column is left"),
        ("logistic", {"sensitive": None}, "--sensitive"),
        ("logistic", {"label": "town"}, "--positive"),
        ("logistic", {"binary": "town=north"}, "town is not sensitive"),
        ("logistic", {"folds": 1}, "--folds cannot be 1"),
        ("logistic", {"folds": 400}, "too few to split"),
        ("logistic", {"folds": 3, "holdout": 0.2}, "Give one of them"),
        ("logistic", {"fractions": "0.5,50"}, "--fractions cannot be '50'"),
        ("logistic", {"seeds": [1, 1]}, "Give each once"),
        ("logistic", {"dataset": "adlut"}, 'Did you mean "adult"'),
    ],
)
def test_a_plan_is_checked_whole_before_anything_trains(run, warehouse, model, options, message):
    Spy.seen.clear()
    with pytest.raises(EvenhandError, match=message):
        run(Spy, model, **options)
    assert Spy.seen == []
    assert not warehouse.folder.exists()


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("folds = \n", "plan.toml is not TOML.*line 1"),
        ("modles = []", 'plan.toml: there is no option "modles"'),
        ('[[datasets]]\ndataset = "generated"\nlable = "y"', 'plan.toml: there is no option "lable"'),
        ('dataset = "generated"\nfolds = "many"', "plan.toml: folds cannot be 'many'"),
    ],
)
def test_a_bad_spec_names_its_file(warehouse, write, plan, message):
    with pytest.raises(EvenhandError, match=message):
        warehouse.experiment("e", spec=write("plan.toml", plan))


def test_a_group_that_is_small_only_in_a_fold_still_sets_the_gap(run, people):
    data = people[:600].copy()
    data.loc[:44, ["group", "skill"]], data.loc[45:49, "group"] = ["few", -9], "tiny"
    summary = run("logistic", data=data).trials()
    assert min(row["demographic_parity_difference"] for row in summary) > 0.5
    assert summary.warnings == ["Too small, or with a missing value, and so in no test's gap: tiny."]


def test_flags_override_a_data_set_of_the_file_and_drop_more(warehouse, write, people, tmp_path):
    people[:300].assign(other=1).to_csv(tmp_path / "mine.csv", index=False)
    spec = write(
        "plan.toml", '[[datasets]]\ndata = "mine.csv"\nlabel = "y"\nsensitive = "group"\ndrop = "other"'
    )
    audit = warehouse.experiment("e", spec=spec, models="logistic", sensitive="town", drop="wealth", jobs=1)
    assert "The features of mine are: group, skill." in audit.notes
    assert "town" in next(iter(audit.groups()))


def test_python_values_and_objects_reach_a_model_as_they_are(run, people):
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["skill"])), LogisticRegression())
    audit = run(
        {"name": LogisticRegression, "class_weight": {0: 1, 1: 500}, "label": "eager"},
        {"name": pipeline, "logisticregression__C": np.array([1e-9, 1.0]), "label": "p"},
        GridSearchCV(pipeline, {"logisticregression__C": [1]}, cv=2),
        {"name": "hardt", "base": pipeline},
        ExponentiatedGradient(LogisticRegression(), DemographicParity()),
        data=people,
        holdout=0.5,
    )
    eager, flat, fitted, searched, *mended = audit.compare()
    assert eager["selection_rate"] > 0.9
    assert (flat["one_class"], fitted["accuracy"]) == (True, searched["accuracy"])
    assert [row["demographic_parity_difference"] < 0.08 for row in mended] == [True, True]


def test_two_group_models_take_missing_values_and_failures_are_named_in_compare(run, people):
    data = people[:600].assign(group=people["group"].mask(people.index % 6 == 0))
    audit = run("pleiss", Fussy, data=data, holdout=0.3)
    assert "unknown groups counted with the largest group" in " ".join(audit.notes)
    assert "Failed, and so not in this audit: Fussy" in " ".join(audit.compare().warnings)


@pytest.mark.parametrize(
    ("model", "task"), [("DummyClassifier", "classification"), ("DummyRegressor", "regression")]
)
def test_a_model_that_gives_each_fold_one_answer_is_flagged(run, people, model, task):
    balanced = people[:602].assign(y=np.arange(602) % 2)
    audit = run(f"sklearn.dummy.{model}", data=balanced, task=task, stratify="none")
    [row] = audit.compare()
    assert row["one_class"]
    assert task == "regression" or 0 < row["selection_rate"] < 1
