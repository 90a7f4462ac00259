"""scikit-learn's pipelines and searches, alone and as a remedy's base, against fitting them by hand."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from fairlearn.preprocessing import CorrelationRemover
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.fixes import parse_version

from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.experiments.models.reweighing import independence_weights
from tests.pipeline.kinds.classification.experiments.conftest import make_people

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def typed_people(size, seed):
    random, people = np.random.default_rng(seed), make_people(size, seed)
    return people.assign(
        wealth=people["wealth"].mask(random.random(size) < 0.1),
        town=people["town"].mask(random.random(size) < 0.1),
        children=random.integers(4, size=size),
        hours=random.integers(40, size=size).astype(float),
        member=random.random(size) < 0.5,
        dept=pd.Categorical(random.choice([30, 10, 20], size)),
        band=pd.Categorical(random.choice(["low", "high"], size), ["low", "high"], ordered=True),
        joined=pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(3, size=size), "D"),
    )


KNOWN, NEW = typed_people(400, 0), typed_people(200, 1)
X, NEW_X = (frame.drop(columns=["group", "y"]) for frame in (KNOWN, NEW))
WEIGHTS = independence_weights(KNOWN["group"], KNOWN["y"])


def encoder(scaler=None):
    return make_column_transformer(
        (
            make_pipeline(SimpleImputer(), scaler or StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        (OneHotEncoder(), make_column_selector(dtype_include="category")),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), ["town"]),
        ("passthrough", make_column_selector(dtype_include=bool)),
    )


def pipeline(last=None, scaler=None):
    return Pipeline([("encode", encoder(scaler)), ("last", LogisticRegression() if last is None else last)])


@pytest.fixture
def predicted(run, warehouse):
    def predictions(model, column="score"):
        run(model, data=KNOWN, test=NEW)
        return [row[column] for row in warehouse.sql("FROM e.predictions ORDER BY id::INT")]

    return predictions


def scores_by_hand(model, **weights):
    return pytest.approx(model.fit(X, KNOWN["y"], **weights).predict_proba(NEW_X)[:, 1], abs=1e-6)


@pytest.mark.slow
def test_a_pipeline_alone_is_as_fitted_by_hand(predicted):
    assert predicted(pipeline()) == scores_by_hand(pipeline())


REMEDIES = [
    "reweighing",
    "feld",
    "correlation",
    "calmon:features=skill+band,change=0.5,eps=0.2",
    "expgrad:rounds=3",
    "expgrad:rounds=3,solver=columns",
    "gridsearch:points=3",
    "hardt",
    "pleiss",
    "reject-option",
    "fairlearn.reductions.GridSearch:grid_size=3",
    "fairlearn.preprocessing.CorrelationRemover",
    "aif360.algorithms.preprocessing.Reweighing",
    "aif360.algorithms.inprocessing.ExponentiatedGradientReduction:max_iter=3",
    "aif360.algorithms.inprocessing.GridSearchReduction:grid_size=3",
    "aif360.algorithms.postprocessing.EqOddsPostprocessing",
]


def require_the_given_types(frame):
    pd.testing.assert_series_equal(frame.dtypes.drop("children"), X.dtypes.drop("children"))
    assert list(frame["band"].cat.categories) == ["low", "high"]
    return frame


@pytest.mark.parametrize("remedy", REMEDIES)
@pytest.mark.slow
def test_every_remedy_gives_its_base_the_columns_and_their_types(run, remedy):
    base = make_pipeline(FunctionTransformer(require_the_given_types), pipeline())
    [row] = run({"name": remedy, "base": base}, data=KNOWN, test=NEW).compare()
    assert 0 < row["selection_rate"] < 1


NESTINGS = {
    "pipeline": pipeline,
    "pipeline in a pipeline": lambda: pipeline(make_pipeline("passthrough", LogisticRegression())),
    "pipeline in a search": lambda: GridSearchCV(pipeline(), {"last__C": [1]}, cv=2),
    "random search": lambda: RandomizedSearchCV(pipeline(), {"last__C": [1]}, n_iter=1, cv=2),
    "search in a pipeline": lambda: pipeline(GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2)),
    "step from a grid": lambda: GridSearchCV(
        pipeline(LogisticRegression(C=9)), {"last": [LogisticRegression()]}, cv=2
    ),
    "vote": lambda: VotingClassifier([("only", pipeline())], voting="soft"),
}


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("nesting", NESTINGS)
@pytest.mark.slow
def test_weights_reach_the_final_estimator(predicted, nesting, routing):
    expected = scores_by_hand(pipeline(), last__sample_weight=WEIGHTS)
    with sklearn.config_context(enable_metadata_routing=routing):
        assert predicted({"name": "reweighing", "base": NESTINGS[nesting]()}) == expected


@pytest.mark.slow
def test_weights_reach_a_pipeline_in_another_process(run, warehouse):
    run({"name": "reweighing", "base": pipeline()}, data=KNOWN, test=NEW, jobs=2)
    scores = [row["score"] for row in warehouse.sql("FROM e.predictions ORDER BY id::INT")]
    assert scores == scores_by_hand(pipeline(), last__sample_weight=WEIGHTS)


@pytest.mark.slow
def test_aif360s_weights_reach_it_too(predicted):
    model = {"name": "aif360.algorithms.preprocessing.Reweighing", "base": pipeline()}
    assert predicted(model) == scores_by_hand(pipeline(), last__sample_weight=WEIGHTS)


@pytest.mark.slow
def test_weights_reach_an_estimator_that_has_no_routing(predicted):
    base = pipeline(AdaBoostClassifier(n_estimators=5, random_state=0))
    with sklearn.config_context(enable_metadata_routing=True):
        scores = predicted({"name": "reweighing", "base": base})
    assert scores == scores_by_hand(base, last__sample_weight=WEIGHTS)


@pytest.mark.slow
def test_bagging_draws_its_rows_by_the_weights(predicted):
    base = pipeline(BaggingClassifier(LogisticRegression(), n_estimators=3, random_state=0))
    scores = predicted({"name": "reweighing", "base": base})
    assert scores == scores_by_hand(base, last__sample_weight=WEIGHTS)


@pytest.mark.parametrize("wrap", [lambda bagging: bagging, pipeline])
@pytest.mark.parametrize(
    "inner", [LogisticRegression(), make_pipeline(StandardScaler(), LogisticRegression())]
)
def test_bagging_without_replacement_is_refused(predicted, wrap, inner):
    with pytest.raises(EvenhandError, match="Give it bootstrap=True"):
        predicted({"name": "reweighing", "base": wrap(BaggingClassifier(inner, bootstrap=False))})


@pytest.mark.slow
def test_a_search_without_a_pipeline_takes_weights(predicted):
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [1]}, cv=2)
    assert predicted({"name": "reweighing", "base": search}) == pytest.approx(predicted("reweighing"))


class Scored(LogisticRegression):
    weights = []  # noqa: RUF012

    def score(self, X, y, sample_weight=None):
        self.weights.append(sample_weight)
        return super().score(X, y, sample_weight)


@pytest.mark.skipif(parse_version(sklearn.__version__) < parse_version("1.7"), reason="it scores unweighted")
@pytest.mark.slow
def test_a_search_scores_with_the_weights(predicted):
    predicted({"name": "reweighing", "base": GridSearchCV(pipeline(Scored()), {"last__C": [1]}, cv=2)})
    assert np.sort(np.concatenate(Scored.weights)) == pytest.approx(np.sort(WEIGHTS))


def asking(estimator, weights=True):
    with sklearn.config_context(enable_metadata_routing=True):
        return estimator.set_fit_request(sample_weight=weights)


@pytest.mark.parametrize("wrap", [lambda last: last, OneVsRestClassifier])
@pytest.mark.slow
def test_a_pipelines_own_routing_is_followed(predicted, wrap):
    base = pipeline(wrap(asking(LogisticRegression())), scaler=asking(StandardScaler()))
    scores = predicted({"name": "reweighing", "base": base})
    with sklearn.config_context(enable_metadata_routing=True):
        assert scores == scores_by_hand(base, sample_weight=WEIGHTS)


@pytest.mark.slow
def test_incomplete_routing_weighs_the_final_estimator(predicted):
    scores = predicted({"name": "reweighing", "base": pipeline(asking(LogisticRegression()))})
    assert scores == scores_by_hand(pipeline(), last__sample_weight=WEIGHTS)


@pytest.mark.slow
def test_a_reduction_is_fairlearns_on_the_same_pipeline(predicted):
    parity = DemographicParity(difference_bound=0.05)
    reduction = ExponentiatedGradient(
        pipeline(), parity, eps=0.05, max_iter=5, sample_weight_name="last__sample_weight"
    )
    chances = reduction.fit(X, KNOWN["y"], sensitive_features=KNOWN["group"])._pmf_predict(NEW_X)[:, 1]
    sure = np.isclose(chances, 0) | np.isclose(chances, 1)
    ours = np.array(predicted({"name": "expgrad:eps=0.05,rounds=5", "base": pipeline()}, "prediction"))
    assert ours[sure].tolist() == (chances[sure] > 0.5).tolist()


@pytest.mark.slow
def test_aif360s_reduction_finds_the_rows_of_the_frame(run, warehouse):
    numbers = {
        "data": make_people(400).drop(columns="town"),
        "test": make_people(200, 1).drop(columns="town"),
    }
    name = "aif360.algorithms.inprocessing.GridSearchReduction:grid_size=5"
    base = make_pipeline(StandardScaler(), LogisticRegression())
    run({"name": name, "label": "encoded"}, {"name": name, "base": base, "label": "frame"}, **numbers)
    table = (
        warehouse.sql("FROM e.predictions")
        .to_pandas()
        .pivot(index="id", columns="model", values="prediction")
    )
    assert table["frame"].tolist() == table["encoded"].tolist()


@pytest.mark.slow
def test_correlation_cleans_the_numbers_as_fairlearn_does(predicted):
    base = make_pipeline(make_column_transformer(("passthrough", ["skill", "hours"])), LogisticRegression())
    known, new = (
        frame[["skill", "hours"]].assign(b=frame["group"] == "b").astype(float) for frame in (KNOWN, NEW)
    )
    by_hand = make_pipeline(CorrelationRemover(sensitive_feature_ids=["b"]), LogisticRegression())
    expected = by_hand.fit(known, KNOWN["y"]).predict_proba(new)[:, 1]
    assert predicted({"name": "correlation", "base": base}) == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_correlation_names_the_columns_that_it_leaves(run):
    audit = run({"name": "correlation", "base": pipeline()}, data=KNOWN, test=NEW)
    assert "and not: town, member, dept, band, joined" in " ".join(audit.notes)


@pytest.mark.slow
def test_free_text_can_be_let_in(run):
    data = KNOWN.assign(letter=[f"{'yes' if y else 'no'} {n}" for n, y in enumerate(KNOWN["y"])])
    reader = make_pipeline(make_column_transformer((CountVectorizer(), "letter")), LogisticRegression())
    [row] = run(reader, data=data, categorical="letter", holdout=0.3).compare()
    assert row["accuracy"] == 1


def picking(column):
    return make_pipeline(make_column_transformer(("passthrough", [column])), LogisticRegression())


@pytest.mark.parametrize(
    ("remedy", "base", "message"),
    [
        ("reweighing", pipeline(KNeighborsClassifier()), "KNeighborsClassifier takes no sample_weight"),
        ("expgrad", GridSearchCV(pipeline(), {"last": [KNeighborsClassifier()]}), "takes no sample_weight"),
        ("reweighing", CalibratedClassifierCV(KNeighborsClassifier()), "takes no sample_weight"),
        ("reweighing", pipeline(asking(LogisticRegression(), False)), "declines sample_weight"),
        ("reweighing", OneVsRestClassifier(LogisticRegression()), "only by metadata routing"),
        ("hardt", pipeline(LinearSVC()), "must have predict_proba"),
        ("hardt", picking("group"), 'picks the column "group".*use_sensitive='),
        ("feld", GridSearchCV(picking("skil"), {}), 'picks the column "skil".*The features are: skill'),
    ],
)
def test_what_cannot_work_is_refused_before_training(run, remedy, base, message):
    with pytest.raises(EvenhandError, match=message):
        run("logistic", {"name": remedy, "base": base})


def test_a_function_that_makes_a_pipeline_is_checked_too(run):
    with pytest.raises(EvenhandError, match="KNeighborsClassifier takes no sample_weight"):
        run("logistic", f"reweighing:base={__name__}.nearest")


def nearest():
    return pipeline(KNeighborsClassifier())
