"""Which option wins, among the request, the top of a plan's file and a data set's own entry."""

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest

TOP = 'label = "top"\ndrop = "at_top"\nfolds = 5\nuse_sensitive = true\n'
OWN = '[[datasets]]\ndata = "own.csv"\nlabel = "own"\ndrop = "in_entry"\n'
BARE = '[[datasets]]\ndata = "bare.csv"\n'
PUBLIC = '[[datasets]]\ndataset = "german"\n'


@pytest.fixture
def plan(write):
    return lambda text, **given: read_plan(ExperimentRequest.of({"spec": write("plan.toml", text), **given}))


def each(plan, option):
    return [getattr(dataset, option) for dataset in plan.datasets]


def test_the_top_of_the_file_fills_in_what_a_data_set_lacks(plan):
    assert each(plan(TOP + OWN + BARE), "label") == ["own", "top"]


def test_the_request_overrides_the_files_data_sets(plan):
    assert each(plan(TOP + OWN + BARE, label="given"), "label") == ["given", "given"]


def test_a_data_set_in_the_request_overrides_the_options_beside_it(plan):
    datasets = [{"data": "a.csv", "label": "own"}, {"data": "b.csv"}]
    assert each(plan(TOP, datasets=datasets, label="given"), "label") == ["own", "given"]


def test_the_requests_data_sets_replace_the_files(plan):
    assert each(plan(TOP + OWN, dataset="adult"), "dataset") == ["adult"]


def test_the_request_adds_to_what_the_file_drops(plan):
    assert each(plan(TOP + OWN, drop="given"), "drop") == [("in_entry", "at_top", "given")]


def test_the_requests_way_to_split_replaces_the_files(plan):
    assert plan(TOP + OWN, holdout=0.2).folds is None


def test_beside_own_files_a_public_data_set_keeps_its_columns(plan):
    assert each(plan(TOP + BARE + PUBLIC), "label") == ["top", None]


def test_beside_own_files_a_public_data_set_keeps_its_name(plan):
    assert each(plan('name = "mine"\n' + BARE + PUBLIC), "name") == ["mine", None]


def test_use_sensitive_holds_for_a_public_data_set_too(plan):
    assert each(plan(TOP + BARE + PUBLIC), "use_sensitive") == [True, True]


def test_paths_start_from_the_files_folder(plan, tmp_path):
    assert each(plan(BARE), "data") == [tmp_path / "bare.csv"]


def test_only_the_readers_options_that_are_set_are_recorded(plan):
    assert plan('missing = ["x"]\n' + BARE, decimal="comma").recorded()["reading"] == {
        "missing": ("x",),
        "decimal": "comma",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("folds = \n", "plan.toml is not TOML.*line 1"),
        ("modles = []", 'plan.toml: there is no option "modles"'),
        (PUBLIC + 'lable = "y"', 'plan.toml: there is no option "lable"'),
        ('dataset = "generated"\nfolds = "many"', 'plan.toml: folds = "many": give a whole number'),
        ('name = ["a"]\n' + BARE, "plan.toml: name: give text"),
        ("folds = 2", "There is nothing to train on"),
    ],
)
def test_a_bad_file_is_refused(plan, text, message):
    with pytest.raises(EvenhandError, match=message):
        plan(text)
