"""An experiment on rows that repeat people."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest
from evenhand_pipeline.kinds.classification.experiments.schedule import make_schedule

OPTIONS = {"label": "y", "sensitive": "sex", "person": "who"}


def generated(people=120, seed=0):
    """Each person has their own `x` and a label that nothing predicts, in one to nine rows."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"who": range(people), "sex": np.resize(["f", "m"], people)})
    table = table.assign(x=random.random(people), y=random.random(people) < 0.5)
    rows = random.permutation(np.repeat(range(people), random.integers(1, 10, people)))
    return table.iloc[rows].reset_index(drop=True)


def schedule_of(table, **options):
    request = ExperimentRequest.of({"data": table, "models": "logistic", **OPTIONS, **options})
    return make_schedule(read_plan(request))


def material_of(table, **options):
    [material] = schedule_of(table, **options).materials.values()
    return material


@pytest.mark.parametrize("options", [{"folds": 4}, {"holdout": 0.3}, {"stratify": "none"}], ids=str)
@pytest.mark.parametrize("fraction", [1, 0.4])
def test_nobody_is_on_both_sides_of_a_split(options, fraction):
    table = generated()
    splitter = material_of(table, **options).splitter
    for fold in range(splitter.folds):
        training, test = splitter.rows(seed=1, fold=fold, fraction=fraction)
        assert not set(table.who[training]) & set(table.who[test])


def test_the_folds_test_every_row_once():
    table = generated()
    assert material_of(table).splitter.tested(1).tolist() == list(range(len(table)))


def test_the_person_is_no_feature():
    assert material_of(generated()).features.column_names == ["x"]


def test_whoever_is_in_the_test_table_is_not_learned_from():
    table = generated()
    training, _ = material_of(table[table.who < 80], test=table[table.who >= 60]).splitter.rows(1, 0, 1)
    assert set(table[table.who < 80].who.iloc[training]) == set(range(60))


def test_a_test_table_of_the_same_people_is_refused():
    with pytest.raises(EvenhandError, match="everyone is in the test table too"):
        schedule_of(generated(), test=generated())


def test_a_group_of_many_rows_and_few_people_sets_no_gap():
    table = generated()
    table.loc[table.who < 10, "sex"] = "x"
    assert material_of(table).gap_groups["test"].tolist() == [True, True, False]


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    from sklearn.tree import DecisionTreeClassifier

    warehouse = evenhand.open(tmp_path_factory.mktemp("audits"))
    models = {"tree": DecisionTreeClassifier(random_state=0)}
    return warehouse.experiment("e", data=generated(), models=models, jobs=1, **OPTIONS)


def test_a_model_that_learns_people_by_heart_gains_nothing(audit):
    assert audit.groups("sex").summary["accuracy"] < 0.7


def test_its_audit_counts_people(audit):
    assert [row["people"] for row in audit.groups("sex")] == [60, 60]
