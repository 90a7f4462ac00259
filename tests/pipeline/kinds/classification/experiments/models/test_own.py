"""The user's own models, alone and as a remedy's base."""

import numpy as np
import pytest
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import evenhand
from tests.pipeline.kinds.classification.experiments.conftest import PEOPLE, options_with

GAP = "demographic_parity_difference"


class Asks:
    """Accepts only the group with more positive labels, and returns its answers out of order."""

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


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    options = options_with(Asks, "hardt", Line(), LogisticRegression(C=2), holdout=0.5)
    return evenhand.open(tmp_path_factory.mktemp("own")).experiment("e", **options)


def test_a_model_that_asks_is_given_the_groups(audit):
    assert [row["selection_rate"] for row in audit.groups(model="Asks")] == [0, 1]


@pytest.mark.slow
def test_a_comparison_says_which_models_need_the_group(audit):
    assert [row["needs_sensitive"] for row in audit.compare()] == [True, True, False, False]


def test_the_group_table_warns_that_a_model_needs_the_group(audit):
    assert "sensitive attribute to predict" in audit.groups(model="hardt").warnings[0]


@pytest.mark.slow
def test_a_model_with_sensitive_features_needs_the_group(run):
    [row] = run("logistic", use_sensitive=True, holdout=0.5).compare()
    assert row["needs_sensitive"]


@pytest.mark.slow
def test_a_remedy_builds_on_the_users_own_model(run):
    remedies = [f"{name}:base=Line" for name in ("hardt", "expgrad", "reweighing", "feld")]
    own, *mended = (row[GAP] for row in run(Line, *remedies, data=PEOPLE[:1500], folds=2).compare())
    assert [gap < own - 0.02 for gap in mended] == [True] * 4


@pytest.fixture(scope="module")
def with_objects(tmp_path_factory):
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["skill"])), LogisticRegression())
    options = options_with(
        {"name": LogisticRegression, "class_weight": {0: 1, 1: 500}, "label": "eager"},
        {"name": pipeline, "logisticregression__C": np.array([1e-9, 1.0]), "label": "p"},
        GridSearchCV(pipeline, {"logisticregression__C": [1]}, cv=2),
        {"name": "hardt", "base": pipeline},
        ExponentiatedGradient(LogisticRegression(), DemographicParity()),
        data=PEOPLE,
        holdout=0.5,
    )
    compared = evenhand.open(tmp_path_factory.mktemp("objects")).experiment("e", **options).compare()
    return dict(zip(["eager", "flat", "fitted", "searched", "hardt", "reduction"], compared, strict=True))


@pytest.mark.slow
def test_a_dictionary_is_one_value(with_objects):
    assert with_objects["eager"]["selection_rate"] > 0.9


@pytest.mark.slow
def test_an_array_holds_values_to_set_on_a_pipeline(with_objects):
    assert [with_objects[name]["one_class"] for name in ("flat", "fitted")] == [True, False]


@pytest.mark.slow
def test_a_search_finds_what_its_pipeline_does(with_objects):
    assert with_objects["searched"]["accuracy"] == with_objects["fitted"]["accuracy"]


@pytest.mark.parametrize("remedy", ["hardt", "reduction"])
@pytest.mark.slow
def test_a_remedy_may_be_or_hold_an_object(with_objects, remedy):
    assert with_objects[remedy][GAP] < 0.08
