"""A plan is read, checked and laid out before anything trains."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.experiments.candidates import choose_candidates
from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest
from evenhand_pipeline.kinds.classification.experiments.schedule import make_schedule
from tests.pipeline.kinds.classification.experiments.conftest import PEOPLE, Spy, make_people, options_with


def schedule_of(*models, **options):
    return make_schedule(read_plan(ExperimentRequest.of(options_with(*models, **options))))


def splits_of(data=PEOPLE[:600], **options):
    """The training and test rows of each trial."""
    schedule = schedule_of("logistic", data=data, **options)
    splitter = schedule.materials["data1"].splitter
    splits = []
    for trial in schedule.trials.values():
        training, test = splitter.rows(trial.seed, trial.fold, trial.fraction)
        splits.append((data.iloc[training], data.iloc[test]))
    return splits


def notes_of(**options):
    return " ".join(map(str, schedule_of("logistic", **options).examples["data1"].notes))


def cell_sizes(rows):
    return rows.value_counts(["group", "y"]).sort_index()


@pytest.fixture(scope="module")
def folds():
    return splits_of(folds=4)


def test_every_row_is_tested_in_one_fold(folds):
    assert sorted(np.concatenate([test.index for _, test in folds])) == list(range(600))


def test_a_fold_learns_from_all_the_other_rows(folds):
    for training, test in folds:
        assert sorted([*training.index, *test.index]) == list(range(600))


def test_folds_keep_groups_and_labels_in_proportion(folds):
    assert np.ptp([cell_sizes(test) for _, test in folds], axis=0).max() <= 1


@pytest.mark.parametrize(("stratify", "even"), [("label", {"y"}), ("sensitive", {"group"}), ("none", set())])
def test_only_what_is_named_is_stratified(stratify, even):
    tests = [test for _, test in splits_of(stratify=stratify, folds=10)]
    spreads = {
        "y": np.ptp([test["y"].sum() for test in tests]),
        "group": np.ptp([(test["group"] == "a").sum() for test in tests]),
    }
    assert {name for name, spread in spreads.items() if spread <= 1} == even


@pytest.fixture(scope="module")
def held_out():
    names = ["fifth", "all", "fifth of another seed", "all of another seed"]
    return dict(zip(names, splits_of(holdout=0.25, fractions=[1, 0.2], seeds=[3, 4]), strict=True))


@pytest.mark.parametrize(("fraction", "sizes"), [("fifth", [90, 150]), ("all", [450, 150])])
def test_shares_are_of_the_size_asked_for(held_out, fraction, sizes):
    assert [len(rows) for rows in held_out[fraction]] == sizes


def test_a_small_fraction_is_within_a_larger_one(held_out):
    assert set(held_out["fifth"][0].index) < set(held_out["all"][0].index)


def test_a_fraction_keeps_the_proportions(held_out):
    assert (cell_sizes(held_out["fifth"][0]) - cell_sizes(held_out["all"][0]) / 5).abs().max() <= 1


def test_every_fraction_is_tested_on_the_same_rows(held_out):
    assert held_out["fifth"][1].equals(held_out["all"][1])


def test_another_seed_splits_anew(held_out):
    assert not held_out["all"][1].equals(held_out["all of another seed"][1])


RAGGED = PEOPLE[:300].assign(group=["rare", None, *PEOPLE["group"][2:300]], y=PEOPLE["y"][:290])


def test_tiny_groups_and_unlabelled_rows_are_tested():
    assert sum(len(test) for _, test in splits_of(RAGGED)) == 300


def test_unlabelled_rows_are_not_learned_from():
    assert not any(training["y"].isna().any() for training, _ in splits_of(RAGGED))


@pytest.mark.parametrize(
    "note",
    ["too small to stratify were pooled for the split only (2 rows)", "missing in 10 rows, first on row 291"],
)
def test_tiny_groups_and_unlabelled_rows_are_noted(note):
    assert note in notes_of(data=RAGGED)


def test_dropped_and_sensitive_columns_are_no_features():
    assert "The features of data1 are: group, skill." in notes_of(sensitive="town", drop="wealth")


TRAINING_FILE = "code,n,group,y\n" + "007,1,Man,yes\n12,2,Woman,no\n" * 30


def test_a_test_file_is_read_as_the_training_file_was(write):
    test = write("b.csv", "Y;GROUP;N;Code;extra\nno;woman;2.5;12;x\nyes;MAN;;12;y\n")
    examples = schedule_of("logistic", data=write("a.csv", TRAINING_FILE), test=test).examples["a"]
    assert {name: values[60:].to_pylist() for name, values in examples.attributes.items()} == {
        "code": ["12", "12"],
        "n": [2.5, None],
        "group": ["Woman", "Man"],
        "extra": ["x", "y"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [("n,group,y\n1,Man,yes\n", "lacks code"), ("code,n,group,y\n1,two,Man,no\n", 'line 2: n is "two"')],
)
def test_a_test_file_that_does_not_fit_is_refused(write, content, message):
    with pytest.raises(EvenhandError, match=message):
        schedule_of("logistic", data=write("a.csv", TRAINING_FILE), test=write("b.csv", content))


def test_a_checkpoint_is_not_shared_by_another_way_to_read_the_data():
    assert schedule_of("logistic").trials.keys().isdisjoint(schedule_of("logistic", missing="north").trials)


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (
            "zafar:eps=1e+0+0.1,constraint=dp|eo",
            [
                "zafar:eps=1e+0,constraint=dp",
                "zafar:eps=1e+0,constraint=eo",
                "zafar:eps=0.1,constraint=dp",
                "zafar:eps=0.1,constraint=eo",
            ],
        ),
        ("logistic:c=1+2,label=plain", ["plain:c=1", "plain:c=2"]),
        ({"name": LogisticRegression, "C": [0.1, 1]}, ["LogisticRegression:C=0.1", "LogisticRegression:C=1"]),
    ],
)
def test_a_grid_has_a_model_for_each_combination(model, labels):
    assert [candidate.label for candidate in choose_candidates([model], "classification")] == labels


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
        ("pleiss", {"sensitive": "group,town"}, "exactly two groups.*binary="),
        ("hardt", {"task": "regression"}, "is a remedy for classifiers"),
        ("aif360.algorithms.preprocessing.LFR:base=Spy", {}, "replaces the columns"),
        ("sklearn.tree.DecisionTreeClassifier:criterion=ginni", {}, "'criterion' parameter"),
        ("sklearn.linear_model.LinearRegression", {}, "predicts amounts"),
        ("fairlearn.postprocessing.ThresholdOptimizer:constraints=equalised_odds", {}, "equalized_odds"),
        ("aif360.algorithms.preprocessing.DisparateImpactRemover", {}, "Use feld"),
        ("logistic", {"test": make_people(50, groups="xy")}, "100% of its rows are in groups that no"),
        ("logistic", {"test": make_people(50), "folds": 3}, "Leave out folds="),
        (
            "logistic",
            {"data": PEOPLE[:200].assign(pay=[f"{n},5" for n in range(200)])},
            'row 1: pay is "0,5"',
        ),
        ("logistic", {"drop": "welth"}, 'Did you mean "wealth"'),
        ("logistic", {"drop": "skill,wealth,town"}, "no column is left"),
        ("logistic", {"sensitive": None}, "sensitive="),
        ("logistic", {"label": "town"}, "positive="),
        ("logistic", {"binary": "town=north"}, "town is not sensitive"),
        ("logistic", {"folds": 1}, "folds=1: give a whole number, 2 or more"),
        ("logistic", {"folds": 400}, "too few to split"),
        ("logistic", {"folds": 3, "holdout": 0.2}, "Give one of them"),
        ("logistic", {"fractions": "0.5,50"}, "fractions=50: give a number above 0"),
        ("logistic", {"seeds": [1, 1]}, "give each once"),
        ("logistic", {"dataset": "adlut"}, 'Did you mean "adult"'),
    ],
)
def test_a_plan_is_checked_whole_before_anything_is_trained_or_stored(
    run, warehouse, model, options, message
):
    with pytest.raises(EvenhandError, match=message):
        run(Spy, model, **options)
    assert not warehouse.folder.exists()  # it is made, for checkpoints, before the first trial
