"""What trials measure and record, and the audit that they make."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from sklearn import metrics

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline import progress
from evenhand_warehouse.messages import mentions, naming_options
from evenhand_warehouse.requests.command_line import naming_by_flags
from tests.pipeline.kinds.classification.experiments.conftest import PEOPLE, Spy, make_people, options_with
from tests.support import row_of


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """Runs one in a warehouse of its own, and returns that warehouse."""

    def run(*models, **options):
        warehouse = evenhand.open(tmp_path_factory.mktemp("experiment"))
        warehouse.experiment("e", **options_with(*models, **options))
        return warehouse

    return run


@pytest.fixture(scope="module")
def logistic(experiment):
    three_groups = make_people(900, groups="abc")
    return experiment("logistic", data=three_groups, holdout=0.4, seeds=[5, 6], fractions=[0.5, 1])


@pytest.mark.slow
def test_trials_agree_with_fairlearn_and_scikit_learn(logistic):
    stored = logistic.sql("FROM e.predictions JOIN e.subjects USING (id)").to_pandas()
    labels = stored["label"].astype(int)
    predictions = stored["prediction"].astype(int)
    expected = {"auc": metrics.roc_auc_score(labels, stored["score"]), "size": 360}
    for name in ("accuracy", "precision", "recall", "f1"):
        expected[name] = getattr(metrics, f"{name}_score")(labels, predictions)
    for name in ("demographic_parity_difference", "demographic_parity_ratio", "equalized_odds_difference"):
        expected[name] = getattr(fair, name)(labels, predictions, sensitive_features=stored["group"])
    row = row_of(logistic.sql("FROM e.trials"), seed=5, fraction=1, split="test")
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.slow
def test_each_trial_has_a_row_for_each_split(logistic):
    assert len(logistic.sql("FROM e.trials")) == 2 * 2 * 2


@pytest.mark.slow
def test_the_summary_is_the_mean_and_spread_over_seeds(logistic):
    summary = row_of(logistic["e"].trials(), fraction=0.5, split="train")
    each = logistic.sql("FROM e.trials WHERE fraction = 0.5 AND split = 'train'").to_pandas()["accuracy"]
    expected = {"trials": 2, "accuracy": each.mean(), "accuracy_sd": each.std()}
    assert {name: summary[name] for name in expected} == pytest.approx(expected)


@pytest.fixture(scope="module")
def spied(experiment):
    """A warehouse, the steps that were reported, and what the model saw in its first trial's test."""
    Spy.seen.clear()
    steps = []
    with progress.reporting_to(lambda step, done: steps.append(step)):
        warehouse = experiment(Spy, holdout=0.25, seeds=[3, 4])
    training, test = Spy.seen[1]
    return {"warehouse": warehouse, "steps": steps, "training": training, "test": test}


def test_a_model_is_given_only_the_features(spied):
    assert list(spied["training"].columns) == ["skill", "wealth", "town"]


def test_a_model_learns_from_the_rows_that_it_is_not_tested_on(spied):
    assert sorted([*spied["training"]["skill"], *spied["test"]["skill"]]) == sorted(PEOPLE["skill"][:600])


def test_the_first_seeds_held_out_rows_are_the_audit(spied):
    rows = [int(row["id"]) - 1 for row in spied["warehouse"].sql("FROM e.subjects")]
    assert list(PEOPLE["skill"][rows]) == list(spied["test"]["skill"])


def test_progress_tells_the_time_left(spied):
    assert any(step.startswith("1 of 2 trials done, about ") for step in spied["steps"])


def test_the_callers_generator_is_untouched(run):
    np.random.seed(7)
    run(Spy, holdout=0.5)
    assert np.random.random() == np.random.RandomState(7).random()


@pytest.mark.slow
def test_nothing_is_learned_from_the_test_rows(run, warehouse):
    models = ["logistic", "feld", "correlation", "zafar", "boosting:trees=5", "reweighing", "hardt"]
    models += ["expgrad:rounds=3", "kearns:rounds=3"]

    def predictions(test):
        run(*models, test=test, bin="skill=q2", sensitive="group,skill")
        sql = "SELECT model, id, score, prediction FROM e.predictions WHERE id::INT <= 50 ORDER BY ALL"
        return warehouse.sql(sql).to_pandas()

    test = make_people(50, seed=1)
    wild = make_people(500, seed=2).assign(wealth=1e6, skill=50, town="elsewhere")
    pd.testing.assert_frame_equal(predictions(test), predictions(pd.concat([test, wild], ignore_index=True)))


@pytest.fixture(scope="module")
def regrouped(experiment):
    rules = {"sensitive": "group,skill", "binary": {"group": "a"}, "bin": "skill=0"}
    return experiment("logistic", data=make_people(900, groups="abc"), holdout=0.5, **rules)["e"]


def test_the_audit_opens_on_the_groups_that_the_rules_make(regrouped):
    assert [(row["group_group"], row["skill_group"]) for row in regrouped.groups()] == [
        ("a", "under 0"),
        ("a", "0 and over"),
        ("not a", "under 0"),
        ("not a", "0 and over"),
    ]


def test_a_trials_gap_is_the_audits(regrouped):
    gap = "demographic_parity_difference"
    assert row_of(regrouped.trials(), split="test")[gap] == pytest.approx(regrouped.groups().summary[gap])


def test_a_regrouped_attribute_is_also_kept_as_it_was(regrouped):
    assert len(regrouped.groups("group")) == 3


@pytest.fixture(scope="module")
def with_small_groups(experiment):
    people = PEOPLE[:600].copy()
    people.loc[:44, ["group", "skill"]] = ["few", -9]
    people.loc[45:49, "group"] = "tiny"
    return experiment(Spy, data=people)["e"].trials()


@pytest.mark.slow
def test_a_group_that_is_small_only_in_a_fold_still_sets_the_gap(with_small_groups):
    assert min(row["demographic_parity_difference"] for row in with_small_groups) > 0.5


@pytest.mark.slow
def test_a_group_that_sets_no_gap_is_named(with_small_groups):
    assert with_small_groups.warnings == [
        "Too small, or with a missing value, and so in no test's gap: tiny."
    ]


TWO_DATA_SETS = """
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


@pytest.fixture(scope="module")
def two_data_sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    PEOPLE[:300].to_csv(folder / "mine.csv", index=False)
    (folder / "plan.toml").write_text(TWO_DATA_SETS)
    warehouse = evenhand.open(folder / "audits")
    return warehouse, warehouse.experiment("both", spec=folder / "plan.toml", folds=2, jobs=1)


@pytest.mark.slow
def test_the_first_data_sets_audit_is_returned(two_data_sets):
    _, audit = two_data_sets
    assert audit.name == "both_mine"


@pytest.mark.slow
def test_each_data_set_has_an_audit(two_data_sets):
    warehouse, _ = two_data_sets
    assert warehouse["both_generated"].subjects == 400


@pytest.mark.slow
def test_the_summary_covers_every_data_set(two_data_sets):
    _, audit = two_data_sets
    assert [(row["dataset"], row["split"], row["trials"]) for row in audit.trials("zafar:eps=0.1")] == [
        ("mine", "train", 4),
        ("mine", "test", 4),
        ("generated", "train", 4),
        ("generated", "test", 4),
    ]


@pytest.mark.slow
def test_the_view_in_sql_has_only_its_own_data_set(two_data_sets):
    warehouse, _ = two_data_sets
    assert len(warehouse.sql("FROM both_mine.trials")) == 3 * 2 * 2 * 2


BAD_PREDICTIONS = {
    "It predicted 0.7": lambda X: np.full(len(X), 0.7),
    "It predicted nan": lambda X: [None] * len(X),
    "not numbers": lambda X: ["yes"] * len(X),
    "shape (1,)": lambda X: [1],
    "ZeroDivisionError: division by zero (at test_trials.py, line": lambda X: 1 / 0,
}


class Bad:
    def __init__(self, reason):
        self.returned = BAD_PREDICTIONS[reason]

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.returned(X)


@pytest.fixture(scope="module")
def with_bad_models(experiment):
    bad = [{"name": Bad, "reason": reason, "label": f"bad{n}"} for n, reason in enumerate(BAD_PREDICTIONS)]
    return experiment(*bad, Spy, holdout=0.3)["e"]


@pytest.mark.parametrize(("number", "reason"), list(enumerate(BAD_PREDICTIONS)))
def test_a_bad_prediction_fails_its_trial_with_the_reason(with_bad_models, number, reason):
    failed = [row for row in with_bad_models.trials() if row["model"].startswith(f"bad{number}")]
    assert [reason in row["failure"] for row in failed] == [True, True]


def test_a_failed_trial_has_no_figures(with_bad_models):
    assert {row["accuracy"] for row in with_bad_models.trials() if row["failed"]} == {None}


def test_the_other_models_go_on(with_bad_models):
    assert with_bad_models.models == ["Spy"]


def test_a_comparison_names_the_models_that_failed(with_bad_models):
    assert "Failed, and so not in this audit: bad0" in " ".join(with_bad_models.compare().warnings)


def test_nothing_is_stored_if_every_trial_fails(run):
    with pytest.raises(EvenhandError, match="Every trial failed"):
        run(Bad("not numbers"))


@pytest.fixture(scope="module")
def with_too_few_rows(experiment):
    """Its trial on a twentieth of the rows fails, while options are named as on the command line."""
    with naming_options(naming_by_flags()):
        return experiment("reweighing", holdout=0.5, fractions=[0.05, 1])


def test_a_stored_failure_names_options_for_every_surface(with_too_few_rows):
    [row] = with_too_few_rows.sql("SELECT DISTINCT failure FROM e.trials WHERE failure NOT NULL")
    assert row["failure"].endswith("Lower the option “min size”, or train on more rows.")


def test_a_stored_failure_holds_no_marks(with_too_few_rows):
    run = with_too_few_rows["e"]._run
    failures = run.query(f"SELECT failure FROM {run.scan('trials')} WHERE failure NOT NULL")["failure"]
    assert [mentions(failure) for failure in failures.to_pylist()] == [[], []]


class Fussy(Spy):
    def fit(self, X, y):
        assert len(X) < 300
        super().fit(X, y)


@pytest.fixture(scope="module")
def without_predictions(experiment):
    return experiment(Fussy, holdout=0.3, fractions=[0.5, 1])


def test_trials_are_kept_even_if_no_model_has_predictions(without_predictions):
    assert [row["failed"] for row in without_predictions["e"].trials()] == [0, 0, 1, 1]


@pytest.mark.parametrize("view", ["predictions", "models"])
def test_without_predictions_the_views_are_empty(without_predictions, view):
    assert len(without_predictions.sql(f"FROM e.{view}")) == 0


@pytest.mark.parametrize("verb", ["groups", "compare", "scan"])
def test_without_predictions_a_question_points_to_the_trials(without_predictions, verb):
    with pytest.raises(EvenhandError, match="evenhand trials e"):
        getattr(without_predictions["e"], verb)()


@pytest.fixture(scope="module")
def regression(experiment):
    amounts = PEOPLE[:600].assign(y=lambda frame: 3 * frame["skill"] + (frame["group"] == "b"))
    models = ["forest:trees=10", "sklearn.linear_model.LinearRegression", "logistic"]
    return experiment(*models, data=amounts, task="regression", holdout=0.5)


@pytest.mark.slow
def test_a_regressions_error_is_scikit_learns(regression):
    stored = regression.sql("FROM e.predictions WHERE model = 'logistic'").to_pandas()
    expected = metrics.root_mean_squared_error(stored["label"], stored["prediction"])
    assert row_of(regression["e"].trials(), model="logistic", split="test")["rmse"] == pytest.approx(expected)


@pytest.mark.slow
def test_a_regression_misses_only_what_the_hidden_group_adds(regression):
    assert 0.3 < row_of(regression["e"].trials(), model="logistic", split="test")["rmse"] < 0.5


@pytest.mark.slow
def test_a_line_beats_a_forest_on_linear_amounts(regression):
    [best] = regression["e"].compare(best="mae")
    assert best["model"] != "forest:trees=10"


BALANCED = PEOPLE[:602].assign(y=np.arange(602) % 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "task"), [("DummyClassifier", "classification"), ("DummyRegressor", "regression")]
)
def test_a_model_that_gives_each_fold_its_own_one_answer_is_flagged(run, warehouse, model, task):
    [row] = run(f"sklearn.dummy.{model}", data=BALANCED, task=task, stratify="none").compare()
    assert len(warehouse.sql("SELECT DISTINCT prediction FROM e.predictions")) > 1, "the folds must differ"
    assert row["one_class"]


@pytest.mark.slow
def test_a_remedy_for_two_groups_counts_the_unknown_with_the_largest(run):
    people = PEOPLE[:600].assign(group=PEOPLE["group"].mask(PEOPLE.index % 6 == 0))
    audit = run("pleiss", data=people, holdout=0.3)
    assert "unknown groups counted with the largest group" in " ".join(audit.notes)
