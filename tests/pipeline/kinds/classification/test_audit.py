"""What a run of decisions records."""

import pytest

import evenhand
from evenhand import EvenhandError
from tests.pipeline.kinds.classification.test_outcomes import draft


def test_the_options_are_recorded_as_the_first_release_did():
    drafted = draft(
        {"sex": ["f", "m"], "risk": [1, 2]}, score="risk", threshold=2, sensitive="sex", missing="x"
    )
    assert drafted.provenance.options == {
        "label": None,
        "prediction": (),
        "score": ("risk",),
        "threshold": ("2",),
        "positive": None,
        "adverse": False,
        "id": None,
        "weight": None,
        "task": "classification",
        "exclude": (),
    }


def test_a_refusal_stores_nothing(warehouse):
    with pytest.raises(EvenhandError, match="is neither a yes nor a no"):
        warehouse.classify("d", data={"y": ["yes", "maybe"]}, prediction="y")
    assert not warehouse.folder.exists()


def test_a_name_keeps_its_kind(warehouse):
    warehouse.rank("d", scores={"m": [1, 2]})
    with pytest.raises(EvenhandError, match="is a ranking audit"):
        warehouse.classify("d", data={"y": [0, 1]}, prediction="y")


@pytest.fixture(scope="module")
def with_full_stops(tmp_path_factory):
    people = {"sex": ["man", "man.", "Dr."], "y": [1, 0, 1]}
    return evenhand.open(tmp_path_factory.mktemp("stops")).classify("a", data=people, prediction="y")


def test_values_that_differ_by_a_full_stop_are_pointed_out(with_full_stops):
    assert "'man.' and 'man'" in " ".join(with_full_stops.notes)


def test_a_full_stop_with_no_twin_is_not_pointed_out(with_full_stops):
    assert "Dr." not in " ".join(with_full_stops.notes)


def test_values_that_differ_by_a_full_stop_can_be_merged(with_full_stops):
    assert sorted(row["size"] for row in with_full_stops.groups("sex", merge="sex=man+man.")) == [1, 2]
